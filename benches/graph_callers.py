"""How well `query consumers` finds the callers that Go's type checker finds in cli. Needs go on PATH."""

import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path

from common import ROOT, arguments, print_table, run, scratch_clone

CONFIDENCES = ("high", "medium", "low")


def true_callers(repo: Path) -> dict[str, dict[str, set[str]]]:
    """By kind, then by `file:line` of the definition: the other files that use it."""
    module = (repo / "go.mod").read_text().split()[1]
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), "go", "build", "-o", "callers", ROOT / "tests/external/graph/go-callers.go")
        lines = run(repo, Path(folder) / "callers", module).splitlines()
    callers: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for kind, definition, user in (line.split("\t") for line in lines):
        if not definition.startswith(f"{user}:"):
            callers[kind][definition].add(user)
    return callers


def found_callers(pimap: Path, repo: Path, definition: str) -> dict[str, str]:
    """Each other file in the answer, with its best confidence."""
    answer = json.loads(run(repo, pimap, "--json", "query", "consumers", definition, "--limit", "100000"))
    assets = sorted(answer["assets"], key=lambda asset: -CONFIDENCES.index(asset["confidence"]))
    return {a["path"]: a["confidence"] for a in assets if not definition.startswith(f"{a['path']}:")}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument(
        "--sample", type=int, default=200, help="how many definitions of each kind to ask about"
    )
    args = parser.parse_args()
    rows = []
    with scratch_clone(args.checkouts / "cli") as clone:
        for kind, callers in sorted(true_callers(clone).items()):
            sample = random.Random(0).sample(sorted(callers), min(args.sample, len(callers)))
            verdicts = [
                (confidence, path in callers[definition])
                for definition in sample
                for path, confidence in found_callers(args.pimap, clone, definition).items()
            ]
            expected = sum(len(callers[definition]) for definition in sample)
            by_level = ([right for level, right in verdicts if level == wanted] for wanted in CONFIDENCES)
            shares = [f"{sum(level)} of {len(level)}" for level in by_level]
            rows.append((kind, expected, f"{sum(right for _, right in verdicts) / expected:.1%}", *shares))
    print_table(("Kind", "Calling files", "Recall", *(f"Right at {level}" for level in CONFIDENCES)), rows)


if __name__ == "__main__":
    main()
