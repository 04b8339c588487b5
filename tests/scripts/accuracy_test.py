#!/usr/bin/python3
"""The scores of scripts/accuracy, on made-up measurements. Usage: accuracy_test.py AIVSIM_MEASURE"""

import csv
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MEASURE = sys.argv.pop(1)
SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"


def score(a2_table: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in ("a2/kernels.csv", a2_table), ("950/kernels.csv", ""), ("950/vf_loops.csv", ""):
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        return subprocess.run([sys.executable, "-B", "-m", "accuracy_tool", "--program", MEASURE, folder],
                              cwd=SCRIPTS, capture_output=True, text=True, check=False)


class Accuracy(unittest.TestCase):
    def test_errors_are_relative_to_the_published_time_and_a_swapped_pair_is_named(self) -> None:
        table = subprocess.check_output([MEASURE, "relu_b1", "relu_b2"], text=True)
        short, long = (float(row["task_us"]) for row in csv.DictReader(table.splitlines()))
        scores = score(f"id,family,grade,task_us\nrelu_b1,relu,A,{short * 2}\nrelu_b2,relu,A,{long / 1.1}\n").stdout
        self.assertIn("| A2 grade A, task time | 2 | 30.0% | 50.0% | 5%, 15% | relu_b1 (50%) |", scores)
        self.assertIn("0 of 1 pairs", scores)
        self.assertIn("relu_b2 is faster than relu_b1 on the device, but not here", scores)

    def test_what_cannot_be_scored_is_named(self) -> None:
        for table, complaint in (("id,grade,task_us\nunheard_of,A,1\n", "no kernel for unheard_of"),
                                 ("grade,task_us\nA,1\n", "no column 'id'"),
                                 ("id,grade,task_us\nrelu_b1,A,0\n", "kernels.csv:2: relu_b1 needs"),
                                 ("id,grade,task_us\nrelu_b1,A,\n", "kernels.csv:2: relu_b1 needs")):
            outcome = score(table)
            self.assertEqual(outcome.returncode, 2, outcome.stderr)
            self.assertIn(complaint, outcome.stderr)


if __name__ == "__main__":
    unittest.main()
