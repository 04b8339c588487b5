"""The published measurements, and the sets and families that they are scored in."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path

# By column: task_us, the pipes' busy times in microseconds, and a vector function's cycles.
Figures = dict[str, float]
COLUMNS = ("task_us", "scalar_us", "vec_us", "mte2_us", "mte3_us", "cycles")

# The first pattern that a row's name starts with gives its family.
KERNEL_FAMILIES = "add|gelu_eltwise|gelu_1core|gelu|read|l2mode|nd2nz|div_int64|floormod|empty"
LOOP_FAMILIES = ("gelu_poly|gelu|silu|probe|vadds|vexp|pset_add|brc_tail|brc_head|brc_mid|axpy|reduce_max|"
                 "tile_of_add|tile_of_gelu_eltwise|tile_of_gelu_1core|tile_of_gelu|ub_bank")


@dataclass(frozen=True)
class Row:
    id: str
    group: str  # the file, and the grade or use that it gives the row
    family: str
    published: Figures

    @property
    def main_column(self) -> str:
        return "task_us" if "task_us" in self.published else "cycles"


@dataclass(frozen=True)
class Target:
    title: str
    group: str
    column: str
    mean: float
    worst: float

    def covers(self, row: Row) -> bool:
        return row.group == self.group and self.column in row.published


TARGETS = (
    Target("A2 grade A, task time", "a2 A", "task_us", 0.05, 0.15),
    Target("A2 grade A, vector busy time", "a2 A", "vec_us", 0.03, 0.10),
    Target("A2 grade B, task time", "a2 B", "task_us", 0.12, 0.30),
    Target("950 kernels, task time", "950 yes", "task_us", 0.05, 0.15),
    Target("950 vector functions, cycles", "loops yes", "cycles", 0.04, 0.15),
)


def is_scored(row: Row) -> bool:
    return any(target.covers(row) for target in TARGETS)


def figures_of(record: dict[str, str]) -> Figures:
    return {column: float(record[column]) for column in COLUMNS if record.get(column)}


def read_rows(folder: Path) -> list[Row]:
    rows = []
    for name, prefix, patterns in (("a2/kernels.csv", "a2", ""), ("950/kernels.csv", "950", KERNEL_FAMILIES),
                                   ("950/vf_loops.csv", "loops", LOOP_FAMILIES)):
        with open(folder / name, newline="", encoding="utf-8") as file:
            table = csv.DictReader(file)
            for record in table:
                match = re.match(patterns, record["id"])
                family = record.get("family") or (match[0] if match else record["id"])
                rating = record.get("grade") or record["use"]
                rows.append(Row(record["id"], f"{prefix} {rating}", f"{prefix} {family}", figures_of(record)))
                if not rows[-1].published.get(rows[-1].main_column, 0) > 0:
                    raise ValueError(f"{file.name}:{table.line_num}: {record['id']} needs task_us or cycles above 0")
    return rows
