#!/usr/bin/env python3
"""Runs clang-tidy on every source of a build, and on the headers that none of them includes.

Usage: scripts/tidy.py BUILD [FOLDER...]

Most of clang-tidy's time goes into system headers, so sources with the same options are checked as one unit.
Those whose private names clash with an earlier file's move to a unit of their own.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DRIVER_MACROS = ('-DAIVSIM_CHIP="910B1"', "-DAIVSIM_AUTO_SYNC=1")  # what `aivsim cc` defines


@dataclass
class Unit:
    options: tuple[str, ...]
    files: list[Path]


def units_of(build: Path) -> list[Unit]:
    units: dict[tuple[str, ...], Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        options = tuple(word for word in words[:words.index("-o")] if word != "-Werror")
        options = options[next(index for index, word in enumerate(options) if word.startswith("-")):]
        units.setdefault(options, Unit(options, [])).files.append(Path(entry["file"]))
    return list(units.values())


def run_on(files: list[Path], before: list[str], after: list[str]) -> "subprocess.CompletedProcess[str]":
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as merged:
        merged.writelines(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n' for file in files)
        merged.flush()
        return subprocess.run([*before, merged.name, *after], capture_output=True, text=True)


def check(unit: Unit) -> tuple[bool, set[Path]]:
    """Returns whether the unit is clean, and the files that it includes."""
    files, clashing = unit.files, []
    while True:
        parse = run_on(files, ["clang++-19", "-fsyntax-only", "-ferror-limit=0", "-w", "-MMD", "-MF", "-"],
                       [*unit.options])
        if parse.returncode == 0 or len(files) == 1:
            break
        blamed = set(re.findall(r"^(.+?):\d+:\d+: error", parse.stderr, re.MULTILINE))
        leaving = [file for file in files[1:] if str(file) in blamed] or files[len(files) // 2:]
        clashing += leaving
        files = [file for file in files if file not in leaving]

    tidy = run_on(files, ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"], ["--", *unit.options])
    print(tidy.stdout, tidy.stderr if tidy.returncode != 0 else "", sep="", end="", flush=True)
    included = {Path(word.replace("\\ ", " ")).resolve() for word in re.split(r"(?<!\\)\s+", parse.stdout)}
    rest_clean, rest_included = check(Unit(unit.options, clashing)) if clashing else (True, set())
    return tidy.returncode == 0 and rest_clean, included | rest_included


def main(build: str, *chosen: str) -> int:
    folders = [ROOT / folder for folder in chosen or ("isa", "kernels", "sim", "tests")]
    units = units_of(Path(build))
    # The tests see every dialect, so their options suit any header.
    header_options = max((unit.options for unit in units), key=len)
    for unit in units:
        unit.files = sorted(file for file in unit.files if any(map(file.is_relative_to, folders)))
    units = sorted((unit for unit in units if unit.files), key=lambda unit: -len(unit.files))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(check, units))

    headers = {file for folder in folders for pattern in ("*.h", "*.hpp") for file in folder.rglob(pattern)}
    # A samples folder holds the tests' inputs, which stand for users' code.
    # A header that only refuses has no code to check.
    unseen = sorted(file for file in headers.difference(*(seen for _, seen in results))
                    if "samples" not in file.parts and "\n#error" not in file.read_text())
    if unseen:
        results.append(check(Unit((*header_options, *DRIVER_MACROS), unseen)))
    return 0 if all(clean for clean, _ in results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
