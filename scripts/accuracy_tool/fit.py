"""Fits the chips' fitted constants by Gauss-Newton steps on the logarithms of predicted over published times."""

import sys

import numpy as np
from numpy.typing import NDArray

from .rows import Row, is_scored
from .scores import Results, families
from .simulator import Simulator, Values, write_constants

Array = NDArray[np.float64]

# Pipe times say which constant is at fault, but the device counts them somewhat differently.
WEIGHTS = {"task_us": 1.0, "cycles": 1.0, "vec_us": 0.5, "scalar_us": 0.1, "mte2_us": 0.1, "mte3_us": 0.1}
PROBE = 0.06  # the relative change by which a slope is taken
ROBUST_BEYOND = 0.03  # larger errors count by their size instead of its square
HOPELESS = 0.5  # and these not at all: the model lacks whatever explains them
REACH = 0.25  # the largest step, since slopes hold only nearby
DAMPING = 0.08  # keeps a constant where it is when the rows say little about it


class Fitter:
    """How each time moves with each constant that the rows depend on. The slopes come from shortened runs."""

    def __init__(self, simulator: Simulator, rows: list[Row]) -> None:
        self.simulator = simulator
        self.rows = list(filter(is_scored, rows))
        self.values = {constant: value for constant, value in simulator.constants().items()
                       if any(simulator.depends(row, constant) for row in self.rows)}
        base = simulator.run(self.rows, {}, short=True)
        self.points = [(row, column) for row in self.rows for column in WEIGHTS
                       if row.published.get(column, 0) > 0 and base[row.id][column] > 0]
        self.weights = np.array([WEIGHTS[column] for _, column in self.points])
        slopes = []
        for constant, value in self.values.items():
            print(f"accuracy: trying {constant}", file=sys.stderr)
            probe = max(constant.rounded(value * (1 + PROBE)), value + constant.whole)
            affected = [row for row in self.rows if simulator.depends(row, constant)]
            moved = base | simulator.run(affected, {constant: probe}, short=True)
            ratios = [moved[row.id][column] / base[row.id][column] for row, column in self.points]
            slopes.append(np.log(ratios) / np.log(probe / value))
        self.slopes: Array = np.array(slopes).T

    def best_values(self, results: Results, without_family: str = "", reach: float = np.inf) -> Values:
        """`results` are those of the present values."""
        errors = np.log([results[row.id][column] / row.published[column] for row, column in self.points])
        weights = self.weights * (abs(errors) < HOPELESS) * [row.family != without_family for row, _ in self.points]
        step = np.zeros(len(self.values))
        for _ in range(30):
            robust = weights / np.sqrt(np.maximum(1, abs(errors + self.slopes @ step) / ROBUST_BEYOND))
            system = np.vstack([self.slopes * robust[:, None], DAMPING * np.eye(len(step))])
            step = np.linalg.lstsq(system, np.append(-errors * robust, 0 * step), rcond=None)[0]
        step /= max(1, abs(step).max() / reach)
        return {constant: constant.rounded(value * float(np.exp(change)))
                for (constant, value), change in zip(self.values.items(), step)}

    def refit(self, results: Results) -> Results:
        """Takes one step, writes it to the chip files and gives the new results."""
        self.values = self.best_values(results, reach=REACH)
        write_constants(self.values)
        return results | self.simulator.run(self.rows, {})

    def only_evidence(self, family: str) -> list[str]:
        """The constants that no other family depends on noticeably."""
        inside = np.array([row.family == family for row, _ in self.points])
        effects = abs(self.slopes * self.weights[:, None])
        return [str(constant) for constant, effect in zip(self.values, effects.T)
                if effect[inside].max(initial=0) > DAMPING >= effect[~inside].max(initial=0)]

    def leave_families_out(self, results: Results) -> tuple[Results, list[str]]:
        """Each family's times under constants refitted without it, and notes on the constants that could not be."""
        left_out: Results = {}
        notes = []
        for family, members in families(self.rows).items():
            left_out |= self.simulator.run(members, self.best_values(results, family))
            if kept := self.only_evidence(family):
                notes.append(f"- Only {family} determines {', '.join(kept)}.")
        return left_out, notes
