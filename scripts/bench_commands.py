#!/usr/bin/env python3
"""Times whole aivsim commands, each against something of its kind in the same run, and gives their peak memory.

Usage: scripts/bench_commands.py PATH_TO_AIVSIM
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MIB = 1 << 20
EXAMPLE = Path(__file__).resolve().parent.parent / "docs" / "examples" / "reg_center_rows.asc"
KERNEL = """#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y) {
  GlobalTensor<float> in, out;
  in.SetGlobalBuffer((__gm__ float*)x + GetBlockIdx() * 4096);
  out.SetGlobalBuffer((__gm__ float*)y + GetBlockIdx() * 4096);
  LocalTensor<float> tile(TPosition::VECCALC, 0, 4096);
  DataCopy(tile, in, 4096);
  PipeBarrier<PIPE_ALL>();
  Muls(tile, tile, 2.f, 4096);
  PipeBarrier<PIPE_ALL>();
  DataCopy(out, tile, 4096);
}
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    peak_mib: float


def run_once(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"bench: this failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def best(command: list[str], before: Callable[[], object] = lambda: None, times: int = 5) -> Cost:
    costs = []
    for _ in range(times):
        before()
        costs.append(run_once(command))
    return min(costs)


def show(case: str, cost: Cost, against: str, baseline: Cost) -> None:
    ratio = cost.seconds / baseline.seconds
    print(f"{case:<46}{cost.seconds * 1000:9.0f}{cost.peak_mib:10.0f}{ratio:8.2f} x {against}", flush=True)


def job(name: str, **keys: object) -> str:
    Path(name).write_text(json.dumps(keys))
    return name


def edit(source: str) -> None:
    with open(source, "a") as file:
        file.write(f"static const long edit_{time.time_ns()} = 0;\n")


def time_built_in_jobs(aivsim: str) -> None:
    start = best([aivsim, "--version"])
    for chip in ("910B1", "950PR"):
        small = job("small.json", chip=chip, kernel="sign", dtype="float16", shape=[256, 256])
        show(f"run sign {chip} 64Ki", best([aivsim, "run", small]), "aivsim --version", start)

    for kernel, chip in (("logical_not", "910B1"), ("neg", "950PR")):
        def timed(elements: int, *options: str, **keys: object) -> Cost:
            name = job("large.json", chip=chip, kernel=kernel, dtype="float32", shape=[elements], **keys)
            return best([aivsim, "run", name, *options], times=3)

        large = timed(16 * MIB, "--no-trace")
        show(f"run {kernel} {chip} 16Mi, no trace", large, "aivsim --version", start)
        show(f"run {kernel} {chip} 160Mi, no trace", timed(160 * MIB, "--no-trace"), "16Mi", large)
        show(f"run {kernel} {chip} 16Mi, 1 KiB tiles", timed(16 * MIB, tile_bytes=1024), "no trace",
             timed(16 * MIB, "--no-trace", tile_bytes=1024))


def time_sources(aivsim: str) -> None:
    Path("empty.cpp").write_text("#include <iostream>\n#include <vector>\nint main() {}\n")
    compiler = best([os.environ.get("CXX", "c++"), "-std=c++20", "empty.cpp", "-o", "empty"], times=3)
    Path("twice.asc").write_text(KERNEL)
    Path("program.asc").write_text(EXAMPLE.read_text())
    tensor: dict[str, object] = {"dtype": "float32", "shape": [8, 4096]}
    user = job("user.json", chip="910B1", kernel={"source": "twice.asc", "entry": "twice"}, blocks=8,
               args=[dict(tensor, name="x", kind="input"), dict(tensor, name="y", kind="output")])
    for case, source, command in (("run a user's kernel", "twice.asc", [aivsim, "run", user]),
                                  ("exec a program", "program.asc", [aivsim, "exec", "program.asc", "--chip=950PR"])):
        show(f"{case}, edited", best(command, lambda: edit(source), 3), "compiling an empty program", compiler)
        show(f"{case}, cached", best(command), "compiling an empty program", compiler)


def time_sweep(aivsim: str) -> None:
    point = {"chip": "910B1", "kernel": "sign", "dtype": "float32", "shape": [MIB]}
    one = best([aivsim, "run", job("point.json", **point), "--no-trace"])
    sweep = job("sweep.json", **point, sweep={"tile_bytes": [1024 * n for n in range(1, 21)],
                                              "blocks": [4 * n for n in range(1, 11)]})
    show("sweep 200 points of sign 1Mi", run_once([aivsim, "sweep", sweep, "--out=sweep"]), "one run", one)


def main(aivsim: str) -> None:
    aivsim = os.path.abspath(aivsim)
    print(f"\n{'command':<46}{'ms':>9}{'peak MiB':>10}   ratio")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["XDG_CACHE_HOME"] = folder
        time_built_in_jobs(aivsim)
        time_sources(aivsim)
        time_sweep(aivsim)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
