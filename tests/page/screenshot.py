#!/usr/bin/python3
"""Photographs a report down to its stalls and roofline. Usage: screenshot.py REPORT.html PICTURE.png"""
# mypy: allow-untyped-calls

import sys
from pathlib import Path

import browser

WIDTH = 1120
MARGIN = 14


def main(page: str, picture: str) -> None:
    chromium = browser.start(WIDTH, WIDTH)
    try:
        chromium.get(Path(page).resolve().as_uri())
        browser.settle(chromium)
        bottom = chromium.execute_script("return document.querySelector('.pair').getBoundingClientRect().bottom")
        browser.resize(chromium, WIDTH, round(bottom) + MARGIN)
        browser.settle(chromium)
        chromium.save_screenshot(picture)
    finally:
        chromium.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
