from playwright.sync_api import expect

from tests.games.helpers import add_nim
from tests.web.conftest import PHONE, on_screen


def settle(page):
    page.wait_for_selector("#games[aria-busy=false]")


def new_game(page, game, *seats, cover=None):
    settle(page)
    page.select_option("#game", game)
    if cover:
        page.fill("[name=cover]", cover)
    if len(seats) > 2:
        page.select_option("[name=players]", str(len(seats)))
    for menu, seat in zip(page.locator("#seats select").all(), seats, strict=True):
        menu.select_option(seat)
    page.get_by_role("button", name="Start").click()
    settle(page)


def moves(page):
    settle(page)
    text = page.text_content("#game-moves").removeprefix("Moves: ").replace("\xa0", " ")
    return text.split(", ") if text else []


def slide(page, half):
    page.get_by_role("button", name=half).click()
    settle(page)


def test_a_turn_of_hexagons_is_one_slide_or_two(visit, bare_site):
    page = visit(bare_site, "#games")
    new_game(page, "hexagons", "person", "person")
    expect(page.locator("#rules")).to_contain_text("reconstruction")
    slide(page, "E blank at space 2")
    page.click("#game-undo")
    assert moves(page) == []
    slide(page, "E blank at space 2")
    slide(page, "Half 2 at space 2")
    assert moves(page) == ["P1 E:2-5 2:2-5"]
    expect(page.locator("#game-board .frozen")).to_have_count(2)
    page.click("#game-undo")
    slide(page, "E blank at space 2")
    page.click("#end-turn")
    assert moves(page) == ["P1 E:2-5"]


def test_the_hints_beat_the_computer_where_hexagons_is_a_win(visit, bare_site):
    page = visit(bare_site, "#games")
    new_game(page, "hexagons", "person", "perfect", cover="E,W,E,SW,NE,SW,NW,SE,NW")
    for worth in ("wins in 3 turns", "wins at once"):
        page.click("#game-hint")
        page.locator("#hints button", has_text=worth).first.click()
        settle(page)
    expect(page.locator("#game-status")).to_contain_text("Player 1 wins")


def test_hex_nut_by_mouse_with_undo_and_a_reload(visit, bare_site):
    page = visit(bare_site, "#games")
    new_game(page, "hex-nut", "person", "random", "random")
    page.get_by_role("button", name="I2").click()
    settle(page)
    page.mouse.click(*on_screen(page, "#field", 0, -36))
    played = moves(page)
    assert [played[0], played[1][:2], played[2][:2]] == ["P1 I2", "P2", "P3"]
    # Flat against the window's side, a dihex joins four edges.
    expect(page.locator(".score").first).to_have_text("4")
    page.reload()
    assert moves(page) == played
    page.click("#game-undo")
    assert moves(page) == []


def test_double_bubble_by_keyboard(visit, bare_site):
    page = visit(bare_site, "#games")
    new_game(page, "double-bubble", "person", "person")
    expect(page.get_by_role("button", name="A3")).to_be_disabled()
    for piece in ("J5", "P5"):
        page.get_by_role("button", name=piece).press("Enter")
        settle(page)
        shown = set()
        for key in ("r", "f", "ArrowRight"):
            page.keyboard.press(key)
            shown.add(page.locator(".preview").evaluate("preview => preview.outerHTML"))
        assert len(shown) == 3
        page.keyboard.press("Enter")
        settle(page)
    assert moves(page) == ["P1 J5", "P1 P5"]
    expect(page.get_by_role("button", name="A3")).to_be_enabled()


def test_penta_play_by_touch_lays_only_when_told(visit, bare_site):
    page = visit(bare_site, "#games", **PHONE)
    new_game(page, "penta-play", "greedy", "person")
    page.locator("#pool button:enabled").first.tap()
    settle(page)
    page.touchscreen.tap(*on_screen(page, "#field", 0, 0))
    assert len(moves(page)) == 1
    page.tap("#lay")
    assert [move[:2] for move in moves(page)] == ["P1", "P2", "P1"]
    page.tap("#game-hint")
    hint = page.locator("#hints b").first.text_content()
    page.locator("#hints button").first.tap()
    assert moves(page)[3] == f"P2 {hint}"


def test_a_new_game_is_one_file(visit, bare_site, tmp_path, monkeypatch):
    add_nim(monkeypatch, tmp_path)
    page = visit(bare_site, "#games")
    settle(page)
    page.select_option("#game", "nim")
    page.get_by_label("Matches").fill("2")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#scene")).to_have_text("||")
    page.get_by_role("button", name="Take two").click()
    expect(page.locator("#game-status")).to_contain_text("Player 1 wins: no match is left.")
