"""Grows a synthetic repository tenfold in one direction at a time, and prints how the cost grows."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import ROOT, absolute, git, print_table
from speed import Cost, cost_of

# Each shape gives the paths of a repository at a scale.
SHAPES: dict[str, Callable[[int], list[str]]] = {
    "Files: 2,000 → 20,000": lambda n: [f"d{i % 100}/m{i}.py" for i in range(2000 * n)],
    "Directories: 500 → 5,000": lambda n: [f"a{i % 20}/b{i % 400}/c{i}/m.py" for i in range(500 * n)],
    "Files in one directory: 2,000 → 20,000": lambda n: [f"wide/m{i}.py" for i in range(2000 * n)],
    "Children of one directory: 500 → 5,000": lambda n: [f"wide/d{i}/m.py" for i in range(500 * n)],
    "Test directories: 500 → 5,000": lambda n: [
        path for i in range(500 * n) for path in (f"src/d{i}/m.py", f"tests/d{i}/test_m.py")
    ],
    "Depth: 50 → 500": lambda n: ["d/" * depth + f"m{i}.py" for depth in range(50 * n) for i in range(10)],
}


def init_cost(pimap: Path, paths: list[str]) -> Cost:
    with tempfile.TemporaryDirectory(prefix="pimap-bench-") as folder:
        repo = Path(folder)
        for number, path in enumerate(paths):
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            (repo / path).write_text(f'"""Does job {number}."""\nimport os\ndef job_{number}(): pass\n')
        git(repo, "init", "--quiet")
        return cost_of(repo, [pimap, "init"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pimap", type=absolute, default=ROOT / "target/release/pimap", help="the binary")
    pimap = parser.parse_args().pimap
    rows = []
    for name, shape in SHAPES.items():
        small, large = init_cost(pimap, shape(1)), init_cost(pimap, shape(10))
        work = sum(map(len, shape(10))) / sum(map(len, shape(1)))
        growth = [work, large.cpu / small.cpu, large.megabytes / small.megabytes]
        rows.append([name, *(f"{factor:.1f}×" for factor in growth), f"{large.cpu:.2f} s"])
    print_table(["Growth", "Bytes of paths", "CPU time", "Memory", "CPU time when large"], rows)


if __name__ == "__main__":
    main()
