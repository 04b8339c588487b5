#!/usr/bin/python3
"""report.html in headless Chromium. Usage: page_test.py AIVSIM [UNITTEST OPTIONS]"""
# mypy: allow-untyped-calls

import csv
import functools
import hashlib
import http.server
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path
from typing import Any

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import browser

HERE = Path(__file__).resolve().parent
AIVSIM = Path(sys.argv.pop(1)).resolve()
SMALL = {"chip": "910B1", "kernel": "sign", "dtype": "float32", "shape": [65536], "blocks": 2, "tile_bytes": 16384}
HUGE = {"chip": "950PR", "kernel": "sign", "dtype": "float32", "shape": [1 << 23], "tile_bytes": 512}
PATIENCE_S = 60


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


class PageTest(unittest.TestCase):
    browser: Any
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        cls.browser = browser.start(1280, 800)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        self.out = self.folder / self.id()

    def tearDown(self) -> None:
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.find_all("img"), [])
        self.assertNotRegex(self.text("main"), r"NaN|undefined|Infinity|\[object")

    def open(self, command: str, *arguments: str, status: int = 0) -> Any:
        """Runs aivsim, opens the page as a file, and returns report.json."""
        result = subprocess.run([str(AIVSIM), command, "--json", "--out", str(self.out), *arguments], cwd=self.folder,
                                env={**os.environ, "XDG_CACHE_HOME": str(self.folder)}, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        self.browser.get((self.out / "report.html").as_uri())
        browser.settle(self.browser)
        return json.loads(result.stdout)

    def open_job(self, job: dict[str, Any], *options: str, status: int = 0) -> Any:
        (self.folder / "job.json").write_text(json.dumps(job))
        return self.open("run", "job.json", *options, status=status)

    def find(self, selector: str) -> Any:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def find_all(self, selector: str) -> Any:
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector: str) -> str:
        return str(self.find(selector).get_attribute("textContent"))

    def picture(self) -> str:
        browser.settle(self.browser)
        return str(self.browser.execute_script("return document.querySelector('canvas').toDataURL()"))

    def test_a_passing_run_has_every_part_and_the_figures_of_the_report(self) -> None:
        launch = self.open_job(SMALL)["launches"][0]
        self.assertEqual(self.text("#status"), "passed")
        self.assertEqual(self.text(".figures b"), f"{launch['cycles']:,}")
        self.assertLessEqual({"Timeline", "Stalls", "Roofline", "Source", "UB map"},
                             {link.text for link in self.find_all("#contents a")})
        load = self.find(".bars .bar")
        self.assertAlmostEqual(load.find_element(By.TAG_NAME, "span").rect["width"] / load.rect["width"],
                               launch["pipes"]["MTE2"]["causes"]["busy"] / launch["cycles"], delta=0.01)
        self.assertEqual(len(self.find_all("#advice .advice")), len(launch["advice"]))
        self.assertIn("DataCopy", self.text("#source"))
        self.assertIn("MTE2 writes", self.text("#ub-map"))

    def test_the_timeline_zooms_and_follows_the_colour_scheme(self) -> None:
        self.open_job(SMALL)
        whole = self.picture()
        self.find("[aria-label='Zoom in']").click()
        self.assertNotEqual(self.picture(), whole)
        self.find("[aria-label='Fit']").click()
        self.assertEqual(self.picture(), whole)
        self.addCleanup(browser.set_scheme, self.browser, "light")
        browser.set_scheme(self.browser, "dark")
        self.assertNotEqual(self.picture(), whole)

    def test_a_click_on_the_timeline_goes_to_the_source(self) -> None:
        self.open_job({**SMALL, "blocks": 1})
        canvas = self.find("canvas")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", canvas)
        on_the_critical_path = 34 - canvas.rect["height"] // 2
        ActionChains(self.browser).move_to_element(canvas).move_by_offset(0, on_the_critical_path).perform()
        line = self.text("#tip").rsplit(":", 1)[1]
        ActionChains(self.browser).click().perform()
        self.assertEqual(self.text("tr:target td:nth-last-child(2)"), line)

    def test_a_failing_run_shows_its_finding_and_values_with_markup_as_text(self) -> None:
        source = shutil.copy(HERE / "racy.asc", self.folder / "<img src=x>.asc")
        tensor: dict[str, Any] = {"dtype": "float32", "shape": [64]}
        arguments = [{**tensor, "name": "x", "kind": "input", "values": [1] * 64},
                     {**tensor, "name": "y", "kind": "output", "expect": {"values": [1] * 63 + [2]}}]
        self.open_job({"chip": "910B1", "kernel": {"source": str(source), "entry": "racy"}, "args": arguments},
                      status=1)
        self.assertEqual(self.text("#status"), "failed")
        self.assertIn("y differs in 1 of 64 elements. The first, at index 63", self.text("#values"))
        self.assertIn("error: race", self.text("#findings .badge"))
        self.assertEqual(self.text("#findings a"), "<img src=x>.asc:10")
        lines = (HERE / "racy.asc").read_text().splitlines()
        self.assertEqual(self.text("#findings tr.error .text"), lines[9])
        self.assertIn(lines[0], self.text("#source"))

    def test_kernel_names_stay_text_and_many_launches_can_be_chosen_from(self) -> None:
        self.open("exec", str(HERE / "launches.asc"), "--trace-format", "json", "--", "300")
        self.assertIn("</script><img src=x>", self.text("h1"))
        Select(self.find("[aria-label=Launch]")).select_by_index(4)
        self.assertRegex(self.text("[aria-label=Launch] :checked"), r"^Launch 300: =1\+1")
        with open(self.out / "OpBasicInfo.csv", newline="") as table:
            self.assertEqual(list(csv.DictReader(table))[-1]["Op Name"], "'=1+1")
        self.assertIn("traceEvents", json.loads((self.out / "trace.json").read_text()))

    def test_a_run_without_a_launch_or_a_trace_has_a_page(self) -> None:
        self.open("exec", str(HERE / "launches.asc"), "--no-trace", "--", "0")
        self.assertIn("no kernel was launched", self.text("header"))
        self.assertFalse(self.find("#perfetto").is_displayed())

    def test_a_run_on_ai_cpus_has_a_timeline(self) -> None:
        self.open_job({"chip": "910B1", "kernel": "neg_aicpu", "dtype": "float32", "shape": [1 << 18]})
        self.assertIn("CPU 1", self.text("#timeline"))

    def hand_over(self, pick: bool) -> None:
        """Checks that a stand-in for Perfetto, on this host, gets the bytes of the trace."""
        handler = functools.partial(QuietHandler, directory=str(HERE))
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        page = self.browser.current_window_handle
        self.browser.execute_script("arguments[0].href = arguments[1]", self.find("#perfetto"),
                                    f"http://127.0.0.1:{server.server_port}/viewer.html")
        if pick:
            self.find("#trace-file").send_keys(str(self.out / "trace.pftrace"))
        else:
            self.find("#perfetto").click()
        wait = WebDriverWait(self.browser, PATIENCE_S, poll_frequency=0.1)
        self.browser.switch_to.window(wait.until(lambda _: set(self.browser.window_handles) - {page}).pop())
        traces = wait.until(lambda _: self.browser.execute_script("return window.traces"))
        self.browser.close()
        self.browser.switch_to.window(page)
        digest = list(hashlib.sha256((self.out / "trace.pftrace").read_bytes()).digest())
        self.assertEqual(traces, [{"title": self.browser.title, "fileName": "trace.pftrace", "digest": digest}])

    def test_the_button_hands_over_the_trace_that_the_page_carries(self) -> None:
        self.open_job(SMALL)
        self.hand_over(pick=False)

    def test_a_huge_run_has_a_small_page_that_says_what_is_left_out_and_asks_for_the_trace(self) -> None:
        self.open_job(HUGE, "--trace-limit", "2")
        self.assertLess((self.out / "report.html").stat().st_size, 2 << 20)
        self.assertEqual(len(self.find_all("#timeline option")), 64)
        self.assertIn("in stretches", self.text("#timeline .note"))
        self.assertIn("size limit", self.text("#timeline .note"))
        self.hand_over(pick=True)


if __name__ == "__main__":
    unittest.main()
