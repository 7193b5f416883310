import os
import shutil
import threading
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from enumerator.cli.serve import listen
from enumerator.web.app import create_app
from enumerator.web.server import Server

# Chromium calls home unless it is told not to, and is given no way to look a name up.
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# Long enough for kernels to compile on a busy machine.
PATIENCE_MS = 90_000
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}


def on_screen(page, picture, x, y):
    """Where a point in a picture's own units is shown."""
    convert = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = page.locator(picture).evaluate(convert, [x, y])
    return point["x"], point["y"]


def fail_once(page, route):
    page.route(f"**/api/{route}*", lambda request: request.abort(), times=1)


def try_again(page):
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("alert")).to_be_hidden()


def swipe(page, way):
    finger = page.context.new_cdp_session(page)
    for kind, points in [("Start", way[:1]), *(("Move", [point]) for point in way[1:]), ("End", [])]:
        touches = [{"x": x, "y": y} for x, y in points]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})


def clipboard(page):
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def client_for(database, host="127.0.0.1"):
    return TestClient(create_app(str(database), host), base_url="http://127.0.0.1:8000")


@pytest.fixture(scope="session")
def client(default_db):
    return client_for(default_db)


@pytest.fixture
def bare_client(tmp_path):
    return client_for(tmp_path / "no tables")


@contextmanager
def serving(database, make_tables=False):
    with listen("127.0.0.1", 0) as listener:
        server = Server(str(database), "127.0.0.1")
        if make_tables:
            server.tables.make_if_missing()
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
            server.tables.remove_scratch()


@pytest.fixture(scope="package")
def site(default_db):
    with serving(default_db) as address:
        yield address


@pytest.fixture(scope="package")
def bare_site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("<b>no tables")) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens an address. No page may ask another origin, or log more `refusals` and `failures` than given."""
    visits = []

    def opened(site, fragment="", refusals=0, failures=0, **options):
        context = browser.new_context(**{"reduced_motion": "reduce", **options})
        context.set_default_timeout(PATIENCE_MS)
        page, asked, logged = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: logged.append(str(error)))
        page.on("console", lambda message: logged.append(message.text) if message.type == "error" else None)
        visits.append((context, site, asked, logged, refusals, failures))
        page.goto(f"{site}/{fragment}")
        return page

    yield opened
    for context, site, asked, logged, refusals, failures in visits:
        context.close()
        assert asked and all(address.startswith(f"{site}/") for address in asked)
        assert sum("net::ERR_FAILED" in line for line in logged) == failures, logged
        logged = [line for line in logged if "net::ERR_FAILED" not in line]
        assert len(logged) == refusals and all("status of 400" in line for line in logged), logged
