"""Gives pimap input at and past each stated limit, under a cap on memory, and prints the cost."""

import argparse
import tempfile
from dataclasses import dataclass
from pathlib import Path

from common import ROOT, absolute, git, print_table
from speed import Cost, cost_of

MIB = 1 << 20
CAP_MIB = 1024
REFUSED = 2


@dataclass(frozen=True)
class Case:
    """One file, of `head` and then `unit` over and over, and the arguments of a run that meets it."""

    name: str
    path: str
    unit: str
    size: int
    head: str = ""
    arguments: str = "init"
    exit_code: int = 0

    def write(self, repo: Path) -> None:
        # In pieces, because a child's peak memory starts from this program's.
        piece = self.unit * (min(self.size, MIB) // len(self.unit))
        with (repo / self.path).open("w") as file:
            file.writelines([self.head, *[piece] * (self.size // len(piece))])


JUST_UNDER = 2 * MIB - 1024
CASES = [
    Case("A 300 MiB source file", "a.py", "x = 1\n", 300 * MIB),
    Case("2 MiB of statements", "a.js", "0;\n", JUST_UNDER),
    Case("2 MiB of opening brackets", "a.ts", "[\n", JUST_UNDER),
    Case("2 MiB of nested templates", "a.cpp", "a<\n", JUST_UNDER),
    Case("2 MiB of nested quotations", "a.md", "> ", JUST_UNDER),
    Case("1 MiB of nested front matter", "a.md", "[", MIB, head="---\na: "),
    Case("2 MiB of nesting in a manifest", "package.json", "[", JUST_UNDER),
    Case("2 MiB of list in a manifest", "Cargo.toml", "1,", JUST_UNDER, head="a = ["),
    Case("100 MiB of `.gitattributes`", ".gitattributes", "*.a text\n", 100 * MIB, arguments="tree"),
    Case("100 MiB of settings", ".pi-map.toml", "# a\n", 100 * MIB, exit_code=REFUSED),
    Case("100 MiB of summaries", ".pi-map.summaries.yaml", "# a\n", 100 * MIB, exit_code=REFUSED),
    Case("A 100 MiB task", "../task", "it fails ", 100 * MIB, "", "find - <../task", REFUSED),
]


def cost(pimap: Path, case: Case) -> Cost:
    with tempfile.TemporaryDirectory(prefix="pimap-bench-") as folder:
        repo = Path(folder) / "repo"
        git(Path(folder), "init", "--quiet", repo)
        case.write(repo)
        script = f'ulimit -v {CAP_MIB << 10} && exec "$0" {case.arguments}'
        return cost_of(repo, ["sh", "-c", script, pimap], case.exit_code)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pimap", type=absolute, default=ROOT / "target/release/pimap", help="the binary")
    pimap = parser.parse_args().pimap
    costs = ((case, cost(pimap, case)) for case in CASES)
    rows = (
        [case.name, "Refused" if case.exit_code else "Goes on", f"{c.cpu:.2f} s", f"{c.megabytes:.0f} MB"]
        for case, c in costs
    )
    print_table(["Input", "The run", "CPU time", "Peak memory"], rows)


if __name__ == "__main__":
    main()
