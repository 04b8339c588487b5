"""Headless Chromium for the page's tests and its screenshot."""
# mypy: allow-untyped-calls

import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


def start(width: int, height: int) -> webdriver.Chrome:
    """A browser that can reach no host but this one."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or "chromium"
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "hide-scrollbars",
                 "no-proxy-server", "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    browser = webdriver.Chrome(service=Service("chromedriver"), options=options)
    resize(browser, width, height)
    return browser


def resize(browser: webdriver.Chrome, width: int, height: int) -> None:
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})


def set_scheme(browser: webdriver.Chrome, scheme: str) -> None:
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})


def settle(browser: webdriver.Chrome) -> None:
    """Waits until the timeline, which is drawn a frame after it is laid out, is on screen."""
    browser.execute_async_script(
        "const next = frames => frames ? requestAnimationFrame(() => next(frames - 1)) : arguments[0](); next(3);")
