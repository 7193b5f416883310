from playwright.sync_api import expect

from enumerator.polyhex.solve import Finding
from enumerator.web import painting
from tests.web.conftest import on_screen


def test_a_region_painted_by_mouse_and_keyboard_is_solved(visit, bare_site):
    page = visit(bare_site, "#paint")
    status = page.locator("#paint-status")
    expect(status).to_have_text("37 cells painted. 10 pieces chosen, with 37 cells.")
    page.click("#clear")
    page.mouse.move(*on_screen(page, "#canvas", -28, 0))
    page.mouse.down()
    page.mouse.move(*on_screen(page, "#canvas", 28, 0))
    page.mouse.up()
    expect(status).to_contain_text("5 cells painted")
    page.mouse.click(*on_screen(page, "#canvas", -28, 0))
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Space"):
        page.press("#canvas", key)
    page.get_by_label("All trihexes").uncheck()
    page.get_by_label("All tetrahexes").uncheck()
    page.get_by_role("button", name="I4").click()
    page.click("#solve")
    expect(status).to_contain_text("Proved: there is no tiling.")
    page.get_by_label("All monohex").check()
    page.click("#solve")
    expect(status).to_have_text("Found a tiling with 2 pieces.")
    expect(page.locator("#canvas .piece text")).to_have_text(["H1", "I4"])
    expect(page.locator("#file-text")).to_contain_text("cells = [[-1, 0], [0, 0], [1, 0], [2, 0], [3, 0]]")
    page.press("#canvas", "Space")
    expect(page.locator("#canvas .piece")).to_have_count(0)


def test_running_out_of_time_is_not_called_a_proof(visit, bare_site, monkeypatch):
    limits = []

    def out_of_time(_, seconds):
        limits.append(seconds)
        return Finding("timeout", None, False, seconds)

    monkeypatch.setattr(painting, "find_tiling", out_of_time)
    page = visit(bare_site, "#paint")
    page.select_option("#example", "Parallelogram of pentahexes")
    page.select_option("#seconds", "30")
    page.click("#solve")
    words = "Not found in the time (30 s). There may still be a tiling."
    expect(page.locator("#paint-status")).to_have_text(words)
    assert limits == [30]
