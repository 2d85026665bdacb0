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

TABLE = ROOT / "src/search/weights.rs"
ROW = re.compile(r"^    (\w+) +-?\d+\.\d+ ", re.MULTILINE)
RIDGE = 0.3
NEWTON_STEPS = 12

Array = Any


@dataclass
class Example:
    record: Record
    paths: list[str]
    values: Array
    """Candidates by signals."""
    answers: Array
    """The rows of the changed files."""


def example(record: Record, names: Sequence[str], hits: list[Record]) -> Example:
    values = np.array([[hit["signals"][name] for name in names] for hit in hits]).reshape(-1, len(names))
    answers = np.flatnonzero([hit["path"] in record["gold"] for hit in hits])
    return Example(record, paths(hits), values, answers)


def fit(examples: Sequence[Example], names: Sequence[str]) -> Array:
    """Makes the changed files likeliest under a softmax of the scores, by Newton's method.

    Only a file's kind may count against it, so that more evidence never lowers a score.
    """
    usable = [it for it in examples if len(it.answers)]
    is_prior = np.array([name.startswith("is_") for name in names])
    weights, free = np.zeros(len(names)), np.ones(len(names), dtype=bool)
    for _ in range(NEWTON_STEPS):
        gradient, hessian = derivatives(usable, weights)
        free = is_prior | (weights > 0) | (gradient < 0)
        step = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        weights[free] -= step / max(1, np.abs(step).max())
        weights = np.where(is_prior, weights, np.maximum(weights, 0))
    return weights


def derivatives(examples: Sequence[Example], weights: Array) -> tuple[Array, Array]:
    gradient, hessian = RIDGE * weights, RIDGE * np.eye(len(weights))
    for it in examples:
        scores = it.values @ weights
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        expected = chances @ it.values
        gradient += expected - it.values[it.answers].mean(axis=0)
        hessian += (it.values.T * chances) @ it.values - np.outer(expected, expected)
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
    examples = [example(record, names, record["find"]) for record in records]
    rankings = cross_validate(examples, names)
    report(records, {"find, cross-validated": lambda record: rankings[record["id"]]})
    weights = dict(zip(names, map(float, fit(examples, names)), strict=True))
    print("\n" + ", ".join(f"{name} {weight:.2f}" for name, weight in weights.items()))
    if args.write:
        write(weights)


if __name__ == "__main__":
    main()
