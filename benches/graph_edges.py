"""Precision and recall of the graph's edges against each language's own tools.

Needs go, cargo and node on PATH, and NODE_PATH set to where `typescript` is installed.
"""

import ast
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from common import ROOT, arguments, git, print_table, run, scratch_clone

Edges = set[tuple[str, str]]
Record = dict[str, Any]

ORACLES = ROOT / "tests/external/graph"
SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


class Snapshot:
    """A scan of a repository, read from its stored file."""

    def __init__(self, pimap: Path, repo: Path) -> None:
        with tempfile.TemporaryDirectory() as store:
            answer = json.loads(run(repo, pimap, "--json", "scan", "--store", store))
            lines = Path(answer["scope"]["request"]["stored_at"]).read_text().split("\n")[1:-1]
        records: list[Record] = [json.loads(line) for line in lines]
        self.files: list[Record] = [record["file"] for record in records if "file" in record]
        self.packages: list[Record] = [record["package"] for record in records if "package" in record]

    def edges(self, relation: str, kind: str) -> Iterator[tuple[str, Any]]:
        for file in self.files:
            for edge in file["edges"]:
                if edge["relation"] == relation and kind in edge["to"]:
                    yield file["path"], edge["to"][kind]

    def file_imports(self) -> Edges:
        return {(path, self.files[end]["path"]) for path, end in self.edges("imports", "file")}


def find_module(names: list[str], search: list[str]) -> str | None:
    """The file that Python's own finder gives for a dotted name."""
    origin = None
    for name in names:
        spec = PathFinder.find_spec(name, search)
        if spec is None:
            return None
        origin, search = spec.origin, list(spec.submodule_search_locations or [])
    return origin


def python_imports(file: Path, roots: list[str]) -> Iterator[str | None]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (find_module(alias.name.split("."), roots) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names, search = node.module.split(".") if node.module else [], roots
            if node.level:
                package = file.parents[node.level - 1]
                names, search = [package.name, *names], [str(package.parent)]
            for alias in node.names:
                yield find_module([*names, alias.name], search) or find_module(names, search)


def python(repo: Path, snapshot: Snapshot) -> tuple[Edges, Edges]:
    """File to file. The test runner puts `tests` on the path, and Python a script's own directory."""
    expected, parsed = set(), set()
    for path in git(repo, "ls-files", "-z", "*.py").split("\0")[:-1]:
        file = repo / path
        beside = [] if (file.parent / "__init__.py").exists() else [file.parent]
        try:
            ends = set(python_imports(file, [str(root) for root in (repo, repo / "tests", *beside)]))
        except SyntaxError:
            continue
        parsed.add(path)
        expected |= {(path, os.path.relpath(end, repo)) for end in ends if end and end != str(file)}
    return {edge for edge in snapshot.file_imports() if edge[0] in parsed}, expected


def go(repo: Path, snapshot: Snapshot) -> tuple[Edges, Edges]:
    """Package to package, for the files that are built on any of three platforms."""
    expected, built = set(), set()
    for system in ("linux", "darwin", "windows"):
        environment = {
            **os.environ,
            "GOOS": system,
            "GOPROXY": "off",
            "GOTOOLCHAIN": "local",
            "CGO_ENABLED": "0",
        }
        template = (
            "{{.ImportPath}}\t{{.Dir}}\t{{.Imports}} {{.TestImports}} {{.XTestImports}}"
            "\t{{.GoFiles}} {{.TestGoFiles}} {{.XTestGoFiles}}"
        )
        command = ["go", "list", "-e", "-f", template, "./..."]
        listed = subprocess.run(
            command, cwd=repo, env=environment, capture_output=True, text=True, check=True
        )
        rows = [line.replace("[", "").replace("]", "").split("\t") for line in listed.stdout.splitlines()]
        dirs = {name: os.path.relpath(folder, repo) for name, folder, _, _ in rows}
        for name, _, imports, files in rows:
            expected |= {(dirs[name], dirs[end]) for end in imports.split() if end in dirs}
            built |= {os.path.normpath(f"{dirs[name]}/{file}") for file in files.split()}
    found = {
        (os.path.dirname(path) or ".", end) for path, end in snapshot.edges("imports", "dir") if path in built
    }
    return found, expected


def typescript(repo: Path, snapshot: Snapshot) -> tuple[Edges, Edges]:
    """Script to script, with the repository's own packages linked as an install would."""
    lines = run(repo, "node", ORACLES / "typescript-imports.cjs").splitlines()
    expected = {
        (start, end) for start, end in map(json.loads, lines) if start != end and end.endswith(SCRIPTS)
    }
    return {edge for edge in snapshot.file_imports() if all(end.endswith(SCRIPTS) for end in edge)}, expected


def cargo(repo: Path, snapshot: Snapshot) -> tuple[Edges, Edges]:
    """Workspace member to dependency, in the repository or outside it."""
    metadata = json.loads(run(repo, "cargo", "metadata", "--no-deps", "--offline", "--format-version=1"))
    members = {os.path.relpath(package["manifest_path"], repo): package for package in metadata["packages"]}
    expected = {
        (manifest, os.path.relpath(end["path"], repo) if "path" in end else end["name"])
        for manifest, package in members.items()
        for end in package["dependencies"]
    }
    found = {
        (snapshot.files[package["manifest"]]["path"], end.get("dir") or end["external"])
        for package in snapshot.packages
        for end in package["depends_on"]
    }
    return {edge for edge in found if edge[0] in members}, expected


COMPARISONS: dict[str, tuple[str, Callable[[Path, Snapshot], tuple[Edges, Edges]]]] = {
    "django": ("Python's `ast` and path finder", python),
    "cli": ("`go list`", go),
    "vite": ("TypeScript's resolver", typescript),
    "cargo": ("`cargo metadata`", cargo),
}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=COMPARISONS, default=list(COMPARISONS))
    parser.add_argument("--show", type=int, default=0, help="how many differences of each kind to print")
    args = parser.parse_args()
    warnings.simplefilter("ignore", SyntaxWarning)
    rows = []
    for name in args.only:
        oracle, compare = COMPARISONS[name]
        with scratch_clone(args.checkouts / name) as clone:
            found, expected = compare(clone.resolve(), Snapshot(args.pimap, clone))
        for label, edges in (("extra", found - expected), ("missed", expected - found)):
            for start, end in sorted(edges)[: args.show]:
                print(f"{label}: {start} -> {end}")
        right = len(found & expected)
        rows.append(
            (name, oracle, len(expected), f"{right / len(found):.2%}", f"{right / len(expected):.2%}")
        )
    print_table(("Repository", "Oracle", "Edges", "Precision", "Recall"), rows)


if __name__ == "__main__":
    main()
