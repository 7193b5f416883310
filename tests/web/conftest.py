import os
import shutil
import threading
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from enumerator.cli.serve import listen
from enumerator.web.app import create_app
from enumerator.web.server import server_for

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


def on_screen(page, picture, x, y):
    """Where a point in a picture's own units is shown."""
    convert = "(svg, [x, y]) => new DOMPoint(x, y).matrixTransform(svg.getScreenCTM()).toJSON()"
    point = page.locator(picture).evaluate(convert, [x, y])
    return point["x"], point["y"]


def client_for(database, host="127.0.0.1"):
    return TestClient(create_app(str(database), host), base_url="http://127.0.0.1:8000")


@pytest.fixture(scope="session")
def client(default_db):
    return client_for(default_db)


@pytest.fixture
def bare_client(tmp_path):
    return client_for(tmp_path / "no tables")


@contextmanager
def serving(database):
    with listen("127.0.0.1", 0) as listener:
        server = server_for(str(database), "127.0.0.1")
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def site(default_db):
    with serving(default_db) as address:
        yield address


@pytest.fixture(scope="module")
def bare_site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("<b>no tables")) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET_CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens an address. No page may ask another origin, or log an error but for the `refusals` it expects."""
    visits = []

    def opened(site, fragment="", refusals=0, **options):
        context = browser.new_context(**{"reduced_motion": "reduce", **options})
        context.set_default_timeout(PATIENCE_MS)
        page, asked, logged = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: logged.append(str(error)))
        page.on("console", lambda message: logged.append(message.text) if message.type == "error" else None)
        visits.append((context, site, asked, logged, refusals))
        page.goto(f"{site}/{fragment}")
        return page

    yield opened
    for context, site, asked, logged, refusals in visits:
        context.close()
        assert asked and all(address.startswith(f"{site}/") for address in asked)
        assert len(logged) == refusals and all("status of 400" in line for line in logged), logged
