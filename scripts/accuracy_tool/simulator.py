"""Runs the rows' kernels through aivsim_measure, and reads and writes the chips' fitted numbers."""

import csv
import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .rows import Figures, Row, figures_of

CHIPS = Path(__file__).resolve().parents[2] / "configs" / "chips"


@dataclass(frozen=True)
class Constant:
    """A number that a chip's own file marks as fitted."""

    chip: str
    key: str
    unit: str

    @property
    def whole(self) -> bool:
        return self.unit in ("cycles", "instructions", "registers", "requests")

    def rounded(self, value: float) -> float:
        """To a value that the chip file accepts, and no more digits than the measurements support."""
        if self.whole or self.unit == "times":
            value = max(value, 1)
        return round(value) if self.whole else float(f"{value:.3g}")

    def __str__(self) -> str:
        return f"{self.chip} {self.key}"


Values = dict[Constant, float]


def read_chip(name: str) -> Any:
    return json.loads((CHIPS / f"{name}.json").read_text())


def fitted_constants(name: str) -> Values:
    """Those of a chip, with the ones that it inherits and does not replace."""
    chip = read_chip(name)
    values = fitted_constants(chip["extends"]) if "extends" in chip else {}
    for section, members in chip.items():
        for member, number in members.items() if isinstance(members, dict) else ():
            if not isinstance(number, dict) or "value" not in number:
                continue
            key = f"{section}.{member}"
            values = {constant: value for constant, value in values.items() if constant.key != key}
            if number.get("origin") == "fitted":
                values[Constant(name, key, number["unit"])] = number["value"]
    return values


def write_constants(values: Values) -> None:
    for constant, value in values.items():
        path = CHIPS / f"{constant.chip}.json"
        section, member = constant.key.split(".")
        place = rf'("{section}": {{.*?"{member}": {{"value": )[^,]+'
        path.write_text(re.sub(place, rf"\g<1>{value:g}", path.read_text(), count=1, flags=re.DOTALL))


class Simulator:
    def __init__(self, program: Path) -> None:
        self.program = program
        self.chip_of = {record["id"]: record["chip"] for record in self._ask([])}
        self.constants_of = {chip: fitted_constants(chip) for chip in sorted(set(self.chip_of.values()))}

    def constants(self) -> Values:
        return {constant: value for values in self.constants_of.values() for constant, value in values.items()}

    def depends(self, row: Row, constant: Constant) -> bool:
        return constant in self.constants_of[self.chip_of[row.id]]

    def run(self, rows: list[Row], values: Values, short: bool = False) -> dict[str, Figures]:
        if unknown := [row.id for row in rows if row.id not in self.chip_of]:
            raise ValueError(f"tests/accuracy has no kernel for {', '.join(unknown)}")
        results = {}
        for chip, constants in self.constants_of.items():
            ids = [row.id for row in rows if self.chip_of[row.id] == chip]
            settings = [f"--set={each.key}={value}" for each, value in values.items() if each in constants]
            for record in self._ask(["--short"] * short + settings + ids) if ids else ():
                results[record["id"]] = figures_of(record)
        return results

    def _ask(self, arguments: list[str]) -> list[dict[str, str]]:
        done = subprocess.run([str(self.program), *arguments], stdout=subprocess.PIPE, text=True, check=True)
        return list(csv.DictReader(done.stdout.splitlines()))
