"""Fits the weights of `pimap find` to the records of find.py, and cross-validates them.

Each repository is ranked with weights fitted to the others. Needs numpy.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]
from common import ROOT
from find import Record, paths, report
from find_cases import is_source

TABLE = ROOT / "src/search/weights.rs"
ROW = re.compile(r"^    (\w+) +-?\d+\.\d+ ", re.MULTILINE)
RIDGE = 1.0
NEWTON_STEPS = 12
ISSUE_WORTH = 3
"""Whole reports are what `find` is for, so each counts as this many other cases."""
HOPELESS = 0.01
"""An answer less likely than this pulls less on the weights: no word of its task may lead to it."""
FLOORS = {"spelled_out": 6.0, "defines": 1.0, "config_wanted": 1.0, "is_data": 1.0, "is_generated": 1.5}
DEFAULT_FLOOR = 0.3
"""The least size of each weight. Few cases look up one name or path, or lack history, as users will."""

Array = Any


@dataclass
class Example:
    record: Record
    paths: list[str]
    values: Array
    """Candidates by signals."""
    answers: Array
    """The rows of the changed files."""


def example(record: Record, names: Sequence[str]) -> Example:
    hits = record["find"]
    values = np.array([[hit["signals"][name] for name in names] for hit in hits]).reshape(-1, len(names))
    # A hit lists its tests, so a change to source and tests teaches only where the source is.
    wanted = [path for path in record["gold"] if is_source(path)] or record["gold"]
    return Example(record, paths(hits), values, np.flatnonzero([hit["path"] in wanted for hit in hits]))


def fit(examples: Sequence[Example], names: Sequence[str]) -> Array:
    """Makes the changed files likeliest under a softmax of the scores, by Newton's method.

    What a file is (`is_…`) can only count against it, and every other signal only for it.
    """
    usable = [it for it in examples if len(it.answers)]
    signs = np.array([-1 if name.startswith("is_") else 1 for name in names])
    floors = np.array([FLOORS.get(name, DEFAULT_FLOOR) for name in names])
    weights = signs * floors
    for _ in range(NEWTON_STEPS):
        gradient, hessian = derivatives(usable, weights)
        free = (signs * weights > floors) | (signs * gradient < 0)
        step = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        weights[free] -= step / max(1, np.abs(step).max())
        weights = signs * np.maximum(signs * weights, floors)
    return weights


def derivatives(examples: Sequence[Example], weights: Array) -> tuple[Array, Array]:
    gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
    for it in examples:
        scores = it.values @ weights
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        expected = chances @ it.values
        worth = (ISSUE_WORTH if it.record["kind"] == "issue" else 1) / len(it.answers)
        pulls = worth * chances[it.answers] / (chances[it.answers] + HOPELESS)
        gradient += pulls @ (expected - it.values[it.answers])
        hessian += pulls.sum() * ((it.values.T * chances) @ it.values - np.outer(expected, expected))
    return gradient, hessian


def cross_validate(examples: Sequence[Example], names: Sequence[str]) -> dict[str, list[str]]:
    """Each case's ranking, by weights that never saw its repository."""
    rankings = {}
    for repo in {it.record["repo"] for it in examples}:
        weights = fit([it for it in examples if it.record["repo"] != repo], names)
        for it in examples:
            if it.record["repo"] == repo:
                order = np.argsort(-(it.values @ weights), kind="stable")
                rankings[it.record["id"]] = [it.paths[row] for row in order]
    return rankings


def write(weights: dict[str, float]) -> None:
    table = TABLE.read_text(encoding="utf-8")
    TABLE.write_text(ROW.sub(lambda row: f"    {row[1]:<18}{weights[row[1]]:6.2f} ", table), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+", help="files written by find.py")
    parser.add_argument("--write", action="store_true", help=f"put the weights into {TABLE.name}")
    args = parser.parse_args()

    records = [json.loads(line) for file in args.records for line in file.read_text().splitlines()]
    names = ROW.findall(TABLE.read_text(encoding="utf-8"))
    examples = [example(record, names) for record in records]
    rankings = cross_validate(examples, names)
    report(records, {"find, cross-validated": lambda record: rankings[record["id"]]})
    weights = dict(zip(names, map(float, fit(examples, names)), strict=True))
    print("\n" + ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items()))
    if args.write:
        write(weights)


if __name__ == "__main__":
    main()
