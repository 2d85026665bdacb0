"""Fits the weights of `pimap find` to the records of find.py, and cross-validates them.

Each repository is ranked with weights fitted to the others. The held-out ones are never fitted to.
Files are fitted first, since a definition's score rests on its file's. Needs numpy.
"""

import argparse
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np  # type: ignore[import-not-found, unused-ignore]
from common import ROOT
from find import Record, holds, report
from find_cases import HELD_OUT, is_source

TABLE = ROOT / "src/search/weights.rs"
HEADING = re.compile(r"(?=^pub const )", re.MULTILINE)
ROW = re.compile(r"^    (\w+::(\w+)) +(-?\d+\.\d+) ", re.MULTILINE)
WIDEST_GAP = 10.0
"""What the `file` signal divides a difference of scores by."""
RIDGE = 0.5
NEWTON_STEPS = 10
WORTH = {"lite": 2.0, "issue": 2.0, "docs": 3.0}
"""How many other cases each counts as. Whole reports are what `find` is for, and documents have few cases."""
HOPELESS = 0.01
"""An answer less likely than this pulls less on the weights: no word of its task may lead to it."""
FLOORS = {
    "files": {"spelled_out": 6.0, "defines": 1.0, "config_wanted": 1.0, "is_data": 1.0, "is_generated": 1.5},
    "definitions": {"spelled_out": 10.0},
}
DEFAULT_FLOOR = 0.1
"""The least size of each weight. Few cases look up one name or path, or lack history, as users will."""

Array = Any
Weights = dict[str, float]


@dataclass(frozen=True)
class Example:
    record: Record
    values: Array
    """Hits by signals."""
    answers: Array
    """The rows of the right hits."""


def table(record: Record, level: str, names: Sequence[str]) -> Array:
    if not record[level]:
        return np.zeros((0, len(names)))
    columns = [record[f"{level}_signals"].index(name) for name in names]
    return np.array([hit["values"] for hit in record[level]], dtype=float)[:, columns]


def file_example(record: Record, names: Sequence[str]) -> Example:
    # A hit lists its tests, so a change to source and tests teaches only where the source is.
    wanted = [path for path in record["gold"] if is_source(path)] or record["gold"]
    answers = np.flatnonzero([hit["path"] in wanted for hit in record["files"]])
    return Example(record, table(record, "files", names), answers)


def definition_example(record: Record, names: Sequence[str]) -> Example:
    """The right hits are the innermost ones around the edited lines."""
    hits, answers = record["definitions"], set()
    for path, lines in record["lines"].items():
        for line in lines:
            around = [row for row, hit in enumerate(hits) if holds(hit, path, line)]
            inner = min(around, key=lambda row: hits[row]["end_line"] - hits[row]["line"], default=None)
            # The method that holds the line may be ranked too low to be in the record.
            if inner is not None and hits[inner]["kind"] not in ("class", "trait", "mod"):
                answers.add(inner)
    return Example(record, table(record, "definitions", names), np.array(sorted(answers), dtype=int))


def in_files(definitions: Example, files: Example, weights: Array, column: int) -> Example:
    """The same definitions, with the `file` signal that these weights of files give."""
    scores = files.values @ weights
    gaps = dict(
        zip((hit["path"] for hit in files.record["files"]), scores - scores.max(initial=-np.inf), strict=True)
    )
    values = definitions.values.copy()
    values[:, column] = [
        gaps.get(hit["path"], -2 * WIDEST_GAP) / WIDEST_GAP for hit in files.record["definitions"]
    ]
    return replace(definitions, values=values)


def fit(examples: Sequence[Example], names: Sequence[str], floors_by_name: Weights, prior: Array) -> Array:
    """Makes the right hits likeliest under a softmax of the scores, by Newton's method.

    Weights are drawn towards `prior`. What a hit is (`is_…`) can only count against it,
    and every other signal only for it.
    """
    usable = [it for it in examples if 0 < len(it.answers) < len(it.values)]
    signs = np.array([-1 if name.startswith("is_") else 1 for name in names])
    floors = np.array([floors_by_name.get(name, DEFAULT_FLOOR) for name in names])
    weights = signs * np.maximum(floors, np.abs(prior))
    for _ in range(NEWTON_STEPS):
        gradient, hessian = derivatives(usable, weights, prior)
        free = (signs * weights > floors) | (signs * gradient < 0)
        step = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        weights[free] -= step / max(1, np.abs(step).max() / 2)
        weights = signs * np.maximum(signs * weights, floors)
    return weights


def derivatives(examples: Sequence[Example], weights: Array, prior: Array) -> tuple[Array, Array]:
    """Each right hit is set against all the wrong ones, and not against the other right ones."""
    gradient, hessian = RIDGE * (weights - prior), RIDGE * np.eye(len(weights))
    for it in examples:
        scores = it.values @ weights
        odds = np.exp(scores - scores.max()) + 1e-30
        right = odds[it.answers]
        odds[it.answers] = 0
        chances, shares = right / (right + odds.sum()), odds / odds.sum()
        expected = shares @ it.values
        worth = WORTH.get(it.record["kind"], 1.0) / np.sqrt(len(it.answers))
        pulls = worth * chances / (chances + HOPELESS) * (1 - chances)
        misses = expected - it.values[it.answers]
        gradient += pulls @ misses
        hessian += pulls.sum() * ((it.values.T * shares) @ it.values - np.outer(expected, expected))
        hessian += (misses.T * (pulls * chances)) @ misses
    return gradient, hessian


class Fitter:
    def __init__(self, records: Sequence[Record], adjust: bool) -> None:
        self.priors: dict[str, list[float]] = {"files": [], "definitions": []}
        self.names: dict[str, list[str]] = {"files": [], "definitions": []}
        for section in HEADING.split(TABLE.read_text(encoding="utf-8"))[1:]:
            for _, name, weight in ROW.findall(section):
                self.names[level_of(section)].append(name)
                self.priors[level_of(section)].append(float(weight) if adjust else 0.0)
        self.files = [file_example(record, self.names["files"]) for record in records]
        self.definitions = [definition_example(record, self.names["definitions"]) for record in records]

    def without(self, repos: Sequence[str]) -> tuple[dict[str, Array], dict[str, list[Example]]]:
        """Weights that never saw `repos`, and every example as they see it."""

        def fitted(level: str, examples: list[Example]) -> Array:
            seen = [it for it in examples if it.record["repo"] not in (*repos, *HELD_OUT)]
            return fit(seen, self.names[level], FLOORS[level], np.array(self.priors[level]))

        files, column = fitted("files", self.files), self.names["definitions"].index("file")
        definitions = [
            in_files(*pair, files, column) for pair in zip(self.definitions, self.files, strict=True)
        ]
        weights = {"files": files, "definitions": fitted("definitions", definitions)}
        return weights, {"files": self.files, "definitions": definitions}

    def cross_validate(self, folds: int) -> dict[tuple[str, str], list[Record]]:
        """The hits of each level and case, in the order of weights that never saw its repository."""
        repos = [it.record["repo"] for it in self.files]
        by_size = sorted(set(repos), key=lambda repo: (-repos.count(repo), repo))
        rankings = {}
        for fold in (by_size[start::folds] for start in range(folds)):
            weights, examples = self.without(fold)
            for level in weights:
                for it in (it for it in examples[level] if it.record["repo"] in fold):
                    order = np.argsort(-(it.values @ weights[level]), kind="stable")
                    rankings[level, it.record["id"]] = [it.record[level][row] for row in order]
        return rankings


def level_of(section: str) -> str:
    return "definitions" if "DEFINITION" in section.split(":")[0] else "files"


def write(weights: dict[str, Weights]) -> None:
    def rewritten(section: str) -> str:
        return ROW.sub(lambda row: f"    {row[1]:<31}{weights[level_of(section)][row[2]]:6.2f} ", section)

    sections = HEADING.split(TABLE.read_text(encoding="utf-8"))
    TABLE.write_text("".join(map(rewritten, sections)), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path, nargs="+", help="files written by find.py")
    parser.add_argument(
        "--folds", type=int, default=8, help="how many groups the repositories are dealt into"
    )
    parser.add_argument("--adjust", action="store_true", help="stay near the present weights, for few cases")
    parser.add_argument("--write", action="store_true", help=f"put the weights into {TABLE.name}")
    args = parser.parse_args()

    records = [json.loads(line) for file in args.records for line in file.read_text().splitlines()]
    fitter = Fitter(records, args.adjust)
    rankings = fitter.cross_validate(args.folds)
    report(records, lambda it: rankings["files", it["id"]], lambda it: rankings["definitions", it["id"]])
    fitted, _ = fitter.without([])
    weights = {
        level: dict(zip(names, map(float, fitted[level]), strict=True))
        for level, names in fitter.names.items()
    }
    for level, named in weights.items():
        print(f"\n{level}: " + ", ".join(f"{name} {weight:.2f}" for name, weight in named.items()))
    if args.write:
        write(weights)


if __name__ == "__main__":
    main()
