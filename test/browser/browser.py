"""Opens pages in headless Chromium, and fails on a console error, a network request or a page wider than its window.

As a command it prints each page's visible text, for FileCheck:

    browser.py PAGE... [--screenshots=FOLDER] [--width=N] [--dark]

Starting Chromium is slow, so give one command every page. Tests that click import `Browser`.
"""

import argparse
import base64
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

IN_PAGE = ("data:", "blob:")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--hide-scrollbars",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class PageError(Exception):
    """The page broke one of the rules that hold for every page."""


def find_program(name: str) -> str:
    path = shutil.which(name)
    if path is None:
        raise PageError(f"{name} is not on PATH: install the packages chromium and chromium-driver")
    return path


class Browser:
    """One Chromium, for a `with` block. Each page is checked when it opens and again when it is left."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(prefix="relc-browser-")
        self.downloads = Path(self.folder.name, "downloads")
        self.downloads.mkdir()
        self.url = ""
        options = webdriver.ChromeOptions()
        options.binary_location = find_program("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        options.add_experimental_option("prefs", {"download.default_directory": str(self.downloads)})
        self.driver = webdriver.Chrome(service=Service(find_program("chromedriver")), options=options)

    def __enter__(self) -> "Browser":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                self.check()
        finally:
            self.driver.quit()
            self.folder.cleanup()

    def open(self, page: Path, width: int = 1280, height: int = 800, dark: bool = False) -> None:
        self.check()
        if not page.is_file():
            raise PageError(f"{page} does not exist")
        self.driver.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False},
        )
        scheme = {"name": "prefers-color-scheme", "value": "dark" if dark else "light"}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [scheme]})
        self.url = page.resolve().as_uri()
        self.driver.get(self.url)
        self.check()

    def check(self) -> None:
        messages = self.driver.get_log("browser")
        requests = self.requests()
        if not self.url:
            return
        problems = [f"console: {entry['message']}" for entry in messages if entry["level"] == "SEVERE"]
        problems += [f"request: {url}" for url in requests if url != self.url and not url.startswith(IN_PAGE)]
        if self.driver.execute_script("return document.documentElement.scrollWidth > innerWidth"):
            problems.append("the page is wider than its window")
        if problems:
            raise PageError("\n  ".join([self.url] + problems))

    def requests(self) -> list[str]:
        """What the open page has asked for since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        sent = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        sockets = [event["params"]["url"] for event in events if event["method"] == "Network.webSocketCreated"]
        return [item["request"]["url"] for item in sent if not item["documentURL"].startswith("chrome")] + sockets

    def text(self) -> str:
        return str(self.driver.execute_script("return document.body.innerText"))

    def screenshot(self, path: Path) -> None:
        """Of the whole page, as a PNG."""
        size = self.driver.execute_cdp_cmd("Page.getLayoutMetrics", {})["cssContentSize"]
        shot = self.driver.execute_cdp_cmd(
            "Page.captureScreenshot", {"captureBeyondViewport": True, "clip": {**size, "scale": 1}}
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(base64.b64decode(shot["data"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="+", type=Path)
    parser.add_argument("--screenshots", type=Path, help="write NAME.png here for each page")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--dark", action="store_true")
    arguments = parser.parse_args()
    try:
        with Browser() as browser:
            for page in arguments.pages:
                browser.open(page, width=arguments.width, dark=arguments.dark)
                print(browser.text())
                if arguments.screenshots:
                    browser.screenshot(arguments.screenshots / f"{page.stem}.png")
    except PageError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
