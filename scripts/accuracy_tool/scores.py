"""The tables, as Markdown."""

from itertools import combinations, groupby
from statistics import mean

from .rows import TARGETS, Figures, Row, Target, is_scored

Results = dict[str, Figures]
DISTINCT = 1.05  # variants further apart than this on the device must be ranked alike


def error(row: Row, results: Results, column: str) -> float:
    return results[row.id][column] / row.published[column] - 1


def table(head: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *lines])


def comparison(row: Row, results: Results, column: str) -> list[str]:
    if column not in row.published:
        return ["", "", ""]
    # A row that is good for ratios only is not in cycles.
    size = "" if row.group.endswith("ratio_only") else f"{error(row, results, column):+.1%}"
    return [f"{row.published[column]:.10g}", f"{float(f'{results[row.id][column]:.5g}'):.10g}", size]


def by_row(rows: list[Row], results: Results) -> str:
    head = ["Row", "Set", "Published", "aivsim", "Error", "Vector busy", "aivsim", "Error"]
    return table(head, [[row.id, row.group, *comparison(row, results, row.main_column),
                         *comparison(row, results, "vec_us")] for row in rows])


def families(rows: list[Row]) -> dict[str, list[Row]]:
    scored = sorted(filter(is_scored, rows), key=lambda row: row.family)
    return {family: list(members) for family, members in groupby(scored, key=lambda row: row.family)}


def by_family(rows: list[Row], results: Results, left_out: Results) -> str:
    lines = []
    for family, members in families(rows).items():
        errors = [abs(error(row, results, row.main_column)) for row in members]
        lines.append([family, str(len(members)), f"{mean(errors):.1%}", f"{max(errors):.1%}"])
        if left_out:
            lines[-1].append(f"{mean(abs(error(row, left_out, row.main_column)) for row in members):.1%}")
    return table(["Family", "Rows", "Mean error", "Worst"] + ["Mean when left out of the fit"] * bool(left_out), lines)


def errors_for(target: Target, rows: list[Row], results: Results) -> dict[str, float]:
    return {row.id: abs(error(row, results, target.column)) for row in rows if target.covers(row)}


def by_target(rows: list[Row], results: Results, left_out: Results) -> str:
    lines = []
    for target in TARGETS:
        if not (errors := errors_for(target, rows, results)):
            continue
        beyond = [f"{name} ({size:.0%})" for name, size in errors.items() if size > target.worst]
        lines.append([target.title, str(len(errors)), f"{mean(errors.values()):.1%}", f"{max(errors.values()):.1%}",
                      f"{target.mean:.0%}, {target.worst:.0%}", ", ".join(beyond) or "none"])
        if left_out:
            lines[-1].append(f"{mean(errors_for(target, rows, left_out).values()):.1%}")
    head = ["Set", "Rows", "Mean error", "Worst", "Aim", "Rows beyond the aim"]
    return table(head + ["Mean when left out"] * bool(left_out), lines)


def rankings(rows: list[Row], results: Results) -> str:
    pairs, wrong = 0, []
    for members in families(rows).values():
        for fast, slow in combinations(sorted(members, key=lambda row: row.published[row.main_column]), 2):
            column = fast.main_column
            if slow.published[column] <= DISTINCT * fast.published[column]:
                continue
            pairs += 1
            if results[slow.id][column] <= results[fast.id][column]:
                wrong.append(f"- {fast.id} is faster than {slow.id} on the device, but not here")
    return "\n".join([f"{pairs - len(wrong)} of {pairs} pairs within a family are ranked as published.", *wrong])
