"""Fixtures that every folder of Python tests may use."""

import os
import shutil

import pytest
from support.browsing import Tab
from support.videos import make_scenes

# The user's own defaults reach no test.
os.environ["VIDASK_CONFIG"] = "/dev/null"


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """Six seconds with sound: a red circle, a blue square and a yellow triangle."""
    return make_scenes(tmp_path_factory.mktemp("videos") / "scenes.mp4")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """open_page(url) gives a page with cookies of its own. A script's error or a load from elsewhere fails the test."""
    tabs = []

    def open_one(url, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1].page

    yield open_one
    assert [fault for tab in tabs for fault in tab.close()] == []
