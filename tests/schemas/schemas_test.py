#!/usr/bin/python3
"""Holds the JSON Schemas to the code. Usage: schemas_test.py AIVSIM, from the top of the source tree."""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

AIVSIM = sys.argv.pop(1)
Json = dict[str, Any]
BUILT_IN: Json = {"chip": "910B1", "kernel": "sign", "dtype": "float32", "shape": [4096]}
OWN: Json = {"chip": "910B1", "kernel": {"source": str(Path("tests/jobs/samples/echo.asc").resolve()), "entry": "f"}}
OUTPUT: Json = {"kind": "output", "name": "y", "dtype": "int8", "shape": 1}
PROBE: Json = {"?": 0}


def aivsim(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([AIVSIM, *arguments], capture_output=True, text=True, check=False)


JOB, CHIP, REPORT = (json.loads(aivsim("schema", name).stdout) for name in ("job", "chip", "report"))


def objects_in(value: Any) -> list[Json]:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [value] * isinstance(value, dict) + [found for child in children for found in objects_in(child)]


def errors(schema: Any, value: Any) -> list[str]:
    return [f"{list(error.path)}: {error.message}" for error in Draft7Validator(schema).iter_errors(value)]


class Schemas(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        os.environ["XDG_CACHE_HOME"] = folder.name

    def run_job(self, job: Any, *options: str) -> subprocess.CompletedProcess[str]:
        (self.folder / "job.json").write_text(json.dumps(job))
        return aivsim("run", str(self.folder / "job.json"), "--out", str(self.folder / "out"), *options)

    def allowed(self, *jobs: Any) -> set[str]:
        """What aivsim says would have been right in place of each job's fault."""
        lists = [re.split("[Aa]llowed: ", self.run_job(job).stderr)[1] for job in jobs]
        return {name for names in lists for name in names.strip().split(", ")}

    def with_chip(self, name: str, chip: Any) -> Any:
        (self.folder / f"{name}.json").write_text(json.dumps({"extends": name, **chip}))
        return {**BUILT_IN, "chip": f"{name}.json"}

    def test_each_is_a_schema(self) -> None:
        for schema in JOB, CHIP, REPORT:
            Draft7Validator.check_schema(schema)

    def test_the_job_schema_has_the_keys_that_the_reader_allows(self) -> None:
        self.assertEqual(set(JOB["properties"]), self.allowed({**BUILT_IN, **PROBE}, {**OWN, **PROBE}))
        probes = {
            "kernel": {**OWN, "kernel": PROBE},
            "argument": {**OWN, "args": [PROBE]},
            "random": {**OWN, "args": [{**OUTPUT, "kind": "input", "random": PROBE}]},
            "expected_values": {**OWN, "args": [{**OUTPUT, "expect": PROBE}]},
            "expected_cycles": {**BUILT_IN, "expect": PROBE},
        }
        for name, job in probes.items():
            self.assertEqual(set(JOB["definitions"][name]["properties"]), self.allowed(job), name)

    def test_the_job_schema_offers_the_names_that_the_reader_allows(self) -> None:
        properties, definitions = JOB["properties"], JOB["definitions"]
        self.assertEqual(set(properties["kernel"]["anyOf"][0]["enum"]), self.allowed({**BUILT_IN, "kernel": "?"}))
        self.assertEqual(set(properties["chip"]["examples"]), self.allowed({**BUILT_IN, "chip": "?"}))
        self.assertEqual({"int4", *definitions["dtype"]["examples"]}, self.allowed({**BUILT_IN, "dtype": "?"}))
        kinds = definitions["argument"]["properties"]["kind"]["enum"]
        self.assertEqual(set(kinds), self.allowed({**OWN, "args": [{"kind": "?"}]}))

    def test_the_chip_schema_has_the_keys_that_the_reader_allows(self) -> None:
        def allowed(chip: Any) -> set[str]:
            return self.allowed(self.with_chip("910B1", chip), self.with_chip("950PR", chip))

        self.assertEqual(set(CHIP["properties"]), allowed(PROBE))
        self.assertEqual(set(CHIP["properties"]["vector"]["properties"]), allowed({"vector": PROBE}))
        self.assertEqual(set(CHIP["properties"]["cores"]["anyOf"][1]["properties"]), allowed({"cores": PROBE}))
        row: Json = {"costs": {"mine": {"operations": [], **PROBE}}}
        self.assertEqual(set(CHIP["definitions"]["cost_row"]["properties"]), allowed(row))

    def test_the_report_schema_has_the_keys_that_the_writer_writes(self) -> None:
        writer = Path("sim/report/report.cpp").read_text()
        written = {key for subscript in re.findall(r'\[[^][]*"\]', writer) for key in re.findall(r'"(\w+)"', subscript)}
        self.assertEqual({key for each in objects_in(REPORT) for key in each.get("properties", {})}, written)

    def test_the_shipped_files_are_valid(self) -> None:
        for path in (path for folder in ("configs", "docs", "traces") for path in Path(folder).rglob("*.json")):
            text = re.sub(r"(?m)^\s*//.*", "", path.read_text())
            self.assertEqual(errors(CHIP if path.parent.name == "chips" else JOB, json.loads(text)), [], path)
        self.assertEqual(errors(JOB, json.loads(Path("tests/jobs/samples/echo.json").read_text())), [])

    def test_the_manuals_jobs_and_chips_are_valid(self) -> None:
        pages = "".join(page.read_text() for page in Path("docs").glob("*.md"))
        examples = [json.loads(text) for text in re.findall(r"```jsonc?\n(?://[^\n]*\n)?({.*?)```", pages, re.DOTALL)]
        self.assertGreaterEqual(len(examples), 6)
        for example in examples:
            self.assertEqual(errors(CHIP if "extends" in example else JOB, example), [], example)

    def test_the_chip_schema_and_the_reader_agree_at_the_ends_of_a_cost(self) -> None:
        for name, field, most in (("910B1", "interval", 10000), ("910B1", "latency", 10000), ("910B1", "passes", 8),
                                  ("950PR", "steps", 1000)):
            for value in 0, 1, most, most + 1:
                chip = {"costs": {"add": {field: value}}}
                refused = self.run_job(self.with_chip(name, chip)).returncode == 2
                self.assertEqual(bool(errors(CHIP, chip)), refused, chip)

    def test_slips_are_invalid(self) -> None:
        self.assertTrue(errors(JOB, {**BUILT_IN, "shpae": 1}))
        self.assertTrue(errors(JOB, {**BUILT_IN, "shape": -1}))
        self.assertTrue(errors(JOB, {**OWN, "args": [{"kind": "input", "random": {"seed": 1, "min": 0}}]}))
        self.assertTrue(errors(CHIP, {"ub": {"bytes": 0}}))
        self.assertTrue(errors(CHIP, {"cores": {"value": 2, "unit": "MHz"}}))

    def test_real_reports_are_valid_with_no_key_to_spare(self) -> None:
        closed = json.loads(json.dumps(REPORT))
        for each in objects_in(closed):
            if "properties" in each:
                each["additionalProperties"] = False
        for kernel, chip in ("sign", "910B1"), ("neg", "950PR"), ("neg_aicpu", "910B1"):
            job = {**BUILT_IN, "kernel": kernel, "chip": chip}
            self.assertEqual(errors(closed, json.loads(self.run_job(job, "--json").stdout)), [])
        (self.folder / "faulty.asc").write_text("__global__ void f(GM_ADDR y) { y[1 << 14] = 1; }")
        faulty = {**OWN, "kernel": {"source": "faulty.asc", "entry": "f"}, "args": [OUTPUT]}
        report = json.loads(self.run_job(faulty, "--json").stdout)
        self.assertTrue(report["findings"])
        self.assertEqual(errors(closed, report), [])

    def test_files_may_name_their_schema(self) -> None:
        job = self.with_chip("910B1", {"$schema": "chip.schema.json"})
        self.assertEqual(self.run_job({"$schema": "job.schema.json", **job}).returncode, 0)


if __name__ == "__main__":
    unittest.main()
