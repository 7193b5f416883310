import json
import select
import socket
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enumerator.web import server
from enumerator.web.guard import MAX_BODY_BYTES
from tests.web.conftest import client_for

GOOD_QUESTIONS = {
    "/api/paint/solve": {"cells": [[0, 0]], "pieces": ["H1"], "use": "all", "apart": False, "seconds": 1},
    "/api/games/view": {"game": "hex-nut", "options": {"players": 2}, "moves": []},
    "/api/games/computer": {"game": "hex-nut", "options": {}, "moves": [], "level": "random", "seed": 1},
    "/api/games/hints": {"game": "hexagons", "options": {"cover": "E"}, "moves": []},
    "/api/games/placements": {"game": "penta-play", "options": {}, "moves": [], "piece": "I5"},
}
AS_JSON = {"Content-Type": "application/json"}
ODD_WORDS = st.text(st.characters(codec=None, exclude_categories=()), max_size=12) | st.sampled_from(
    ["", "\ud800", "\0", "hexagons", "A3 0,0 0,0", "I5 999999,0", "hex07", "window", "6:6-5"]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | ODD_WORDS,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(ODD_WORDS | st.sampled_from(["players", "box", "cover"]), inner, max_size=2)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:9", "[::1]:8000"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["", "other.test", "localhost.other.test", "localhost:80@other.test", "192.0.2.1", "[::1"]
)
def test_other_hosts_are_refused(client, host):
    answer = client.get("/api/ninehex", headers={"Host": host})
    assert (answer.status_code, list(answer.json())) == (400, ["error"])


@pytest.mark.parametrize(
    ("listening", "host", "status"),
    [
        ("0.0.0.0", "192.0.2.1:8000", 200),
        ("::", "[2001:db8::1]", 200),
        ("0.0.0.0", "other.test", 400),
        ("Puzzles.test", "puzzles.test:8000", 200),
        ("puzzles.test", "192.0.2.1", 400),
    ],
)
def test_the_host_option_widens_the_check(tmp_path, listening, host, status):
    assert client_for(tmp_path, listening).get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://127.0.0.1:8000", 200), ("http://127.0.0.1:1", 403), ("http://other.test", 403), ("null", 403)],
)
def test_only_the_page_itself_may_ask(client, origin, status):
    answer = client.post("/api/games/view", json={"game": "hex-nut"}, headers={"Origin": origin})
    assert answer.status_code == status


@pytest.mark.parametrize("path", ["/", "/main.js", "/api/games", "/nothing", "/api/ninehex/position"])
def test_every_answer_carries_the_policy(client, path):
    headers = client.get(path).headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("path", ["/docs", "/redoc", "/openapi.json", "/app.py", "/..%2Fapp.py", "/%00"])
def test_only_the_pages_own_files_are_served(client, path):
    assert client.get(path).status_code == 404


def test_a_long_address_is_refused(client):
    assert client.get("/api/ninehex/position", params={"start": "1" * 3000}).status_code == 414


def test_a_body_may_reach_the_limit_but_not_pass_it(client):
    body = b'{"game": "hex-nut"}'.ljust(MAX_BODY_BYTES)
    assert client.post("/api/games/view", content=body, headers=AS_JSON).status_code == 200
    assert client.post("/api/games/view", content=body + b" ", headers=AS_JSON).status_code == 413


def status_of_unfinished_request(site, header, body):
    with socket.create_connection(("127.0.0.1", urlsplit(site).port), timeout=30) as connection:
        connection.sendall(
            b"POST /api/paint/solve HTTP/1.1\r\nHost: localhost\r\n%s\r\n\r\n%s" % (header, body)
        )
        return int(connection.recv(12).split()[1])


def test_an_oversized_body_is_refused_before_it_has_all_come(bare_site):
    assert status_of_unfinished_request(bare_site, b"Content-Length: 10000000000", b"") == 413
    chunks = b"400\r\n%s\r\n" % (b" " * 0x400) * (MAX_BODY_BYTES // 0x400 + 1)
    assert status_of_unfinished_request(bare_site, b"Transfer-Encoding: chunked", chunks) == 413


def test_a_body_that_never_comes_is_given_up(bare_site, monkeypatch):
    monkeypatch.setattr(server, "REQUEST_SECONDS", 0.05)
    assert status_of_unfinished_request(bare_site, b"Content-Length: 10", b"{") == 408


@pytest.mark.parametrize("earlier", [b"", b"HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_headers_that_never_end_are_given_up(bare_site, monkeypatch, earlier):
    monkeypatch.setattr(server, "REQUEST_SECONDS", 0.3)
    with socket.create_connection(("127.0.0.1", urlsplit(bare_site).port), timeout=30) as connection:
        connection.sendall(earlier)
        assert not earlier or connection.recv(4096).startswith(b"HTTP/1.1 200")
        connection.sendall(b"GET / HTTP/1.1\r\nHost: localhost\r\n")
        for _ in range(300):
            if select.select([connection], [], [], 0.1)[0]:
                break
            connection.sendall(b"X: y\r\n")
        connection.settimeout(0)
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_another_site_may_link_to_the_page_but_not_set_it_to_work(client):
    answers = [client.get(path, headers={"Sec-Fetch-Site": "cross-site"}) for path in ("/", "/api/ninehex")]
    assert [answer.status_code for answer in answers] == [200, 403]


@pytest.mark.parametrize("path", GOOD_QUESTIONS)
def test_broken_json_is_refused(client, path):
    for body in (b"", b"{", b"\xff\xfe\xfa", b"[" * 50_000, b"9" * 9000, b"null", b'{"\\ud800": NaN}'):
        for headers in (AS_JSON, {"Content-Type": "text/plain"}):
            answer = client.post(path, content=body, headers=headers)
            assert (answer.status_code, list(answer.json())) == (400, ["error"])


@pytest.mark.parametrize("path", GOOD_QUESTIONS)
@given(data=st.data())
def test_any_value_is_answered_or_explained(client, path, data):
    question = GOOD_QUESTIONS[path]
    changed = question | {data.draw(st.sampled_from(list(question))): data.draw(ANY_JSON)}
    answer = client.post(path, content=json.dumps(changed), headers=AS_JSON)
    assert answer.status_code == 200 or (answer.status_code == 400 and answer.json()["error"])


@given(start=st.text(max_size=40) | st.from_regex(r"[0-9]-[0-7][0-9a-f]{31}", fullmatch=True))
def test_any_start_is_answered_or_explained(client, start):
    answer = client.get("/api/ninehex/position", params={"start": start})
    assert answer.status_code == 200 or (answer.status_code == 400 and answer.json()["error"])
