"""Prints aivsim's times beside the published ones."""

import argparse
import subprocess
import sys
from pathlib import Path

from . import scores
from .rows import is_scored, read_rows
from .simulator import CHIPS, Simulator


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CHIPS.parents[2] / "shared" / "measurements",
                        help="holds a2/kernels.csv, 950/kernels.csv and 950/vf_loops.csv (default: %(default)s)")
    parser.add_argument("--only", default="", metavar="TEXT", help="just the families whose name contains TEXT")
    parser.add_argument("--short", action="store_true", help="run a part of each long kernel: quick, and less exact")
    parser.add_argument("--fit", type=int, default=0, metavar="STEPS",
                        help="first refit the constants marked as fitted, and write them to the chip files")
    parser.add_argument("--leave-out", action="store_true", help="also score each family after a fit without it")
    parser.add_argument("--plot", type=Path, metavar="FILE.svg", help="draw the scatter plot")
    parser.add_argument("--program", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.short and (arguments.fit or arguments.leave_out):
        parser.error("--short is too inexact for --fit and --leave-out")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    rows = [row for row in read_rows(arguments.folder) if arguments.only in row.family]
    if not rows:
        raise ValueError(f"no family's name contains '{arguments.only}'")
    simulator = Simulator(arguments.program)
    results = simulator.run(rows if arguments.fit == 0 else list(filter(is_scored, rows)), {}, arguments.short)
    left_out: scores.Results = {}
    notes: list[str] = []
    if arguments.fit > 0 or arguments.leave_out:
        from .fit import Fitter  # the tables alone need neither NumPy nor matplotlib
        fitter = Fitter(simulator, rows)
        for _ in range(arguments.fit):
            results = fitter.refit(results)
        results |= simulator.run([row for row in rows if row.id not in results], {})
        if arguments.leave_out:
            left_out, notes = fitter.leave_families_out(results)
    print(scores.by_row(rows, results), scores.by_family(rows, results, left_out), "\n".join(notes),
          scores.by_target(rows, results, left_out), scores.rankings(rows, results), sep="\n\n")
    if arguments.plot:
        from .plot import draw
        draw(rows, results, arguments.plot)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, ImportError, subprocess.CalledProcessError) as failure:
        print(f"accuracy: {failure}", file=sys.stderr)
        sys.exit(2)
    except KeyError as column:
        print(f"accuracy: the measurements have no column {column}", file=sys.stderr)
        sys.exit(2)
