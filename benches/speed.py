"""Times pimap and its peers in turn on one repository, and prints the ratios."""

import os
import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from common import arguments, git, print_table, run, scratch_clone

Command = Sequence[str | Path]

PULLED_COMMITS = 100

AIDER = """
import subprocess
from aider.io import InputOutput
from aider.repomap import RepoMap

class Tokens:
    def token_count(self, text): return len(text) // 4

files = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\\0")[:-1]
assert RepoMap(root=".", main_model=Tokens(), io=InputOutput(pretty=False)).get_repo_map([], files)
"""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


def cost_of(cwd: Path, command: Command, exit_code: int = 0) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != exit_code:
        raise RuntimeError(f"{command} did not exit with {exit_code} in {cwd}")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        max(cost.megabytes for cost in costs),
    )


class Bench:
    """A scratch clone, and one source file in it to edit."""

    def __init__(self, pimap: Path, clone: Path) -> None:
        self.pimap, self.clone, self.serial = pimap, clone, count()
        self.files = self.source_files()
        self.file = self.files[len(self.files) // 2]
        git(clone, "config", "gc.auto", "0")

    def source_files(self) -> list[Path]:
        """Those of the commonest language, tests aside, the smallest first."""
        names = git(self.clone, "ls-files", "-z", "*.py", "*.c").split("\0")[:-1]
        files = [self.clone / name for name in names if "test" not in name and "locale" not in name]
        suffix = statistics.mode(file.suffix for file in files)
        files = [file for file in files if file.suffix == suffix and file.stat().st_size > 0]
        return sorted(files, key=lambda file: (file.stat().st_size, file))

    def function(self, name: str, body: int) -> str:
        if self.file.suffix == ".py":
            return f"\ndef {name}():\n    return {body}\n"
        return f"\nint {name}(void) {{ return {body}; }}\n"

    def append(self, text: str) -> None:
        self.file.write_text(self.file.read_text() + text)
        git(self.clone, "add", self.file)

    def commit(self) -> None:
        git(self.clone, "commit", "--quiet", "--allow-empty", "-m", "step")

    def edit_body(self) -> None:
        head, _, tail = self.file.read_text().rpartition("return ")
        self.file.write_text(f"{head}return 1{tail}")
        git(self.clone, "add", self.file)

    def add_export(self) -> None:
        self.append(self.function(f"added_{next(self.serial)}", 1))

    def add_file(self) -> None:
        new = self.file.with_stem(f"added_{next(self.serial)}")
        new.write_text(self.function("added", 1))
        git(self.clone, "add", new)

    def pull(self) -> None:
        """Makes commits that this clone's cache has never seen, and leaves their pairs right."""
        cache, kept = self.clone / ".git/pimap", self.clone / ".git/kept"
        shutil.copytree(cache, kept)
        for number, file in enumerate(random.Random(next(self.serial)).sample(self.files, PULLED_COMMITS)):
            name = f"pulled_{next(self.serial)}"
            changed = file.with_stem(name) if number % 10 == 0 else file
            with changed.open("a", encoding="utf-8") as text:
                text.write(self.function(name, 1))
            git(self.clone, "add", changed)
            self.commit()
        run(self.clone, self.pimap, "patch", "--staged")
        self.commit()
        self.forget()
        kept.rename(cache)

    def settle(self) -> None:
        """Lets the index outlive its files' timestamps, or git would read them all again on each run."""
        time.sleep(1.1)
        git(self.clone, "status")

    def forget(self) -> None:
        shutil.rmtree(self.clone / ".git/pimap", ignore_errors=True)

    def unmap(self) -> None:
        git(self.clone, "clean", "-fdxq")
        self.forget()

    def race(self, rounds: int, prepare: Callable[[], object], ours: Command, peer: Command) -> list[Cost]:
        """The median cost of each command, run turn about."""
        costs: list[tuple[Cost, Cost]] = []
        for _ in range(rounds):
            prepare()
            theirs = cost_of(self.clone, peer)
            costs.append((cost_of(self.clone, [self.pimap, *ours]), theirs))
        return [median([pair[side] for pair in costs]) for side in (0, 1)]


def row(work: str, ours: Cost, peer: str, theirs: Cost) -> list[str]:
    ratio = f"{ours.wall / theirs.wall:.2f}× {peer} ({theirs.wall * 1000:,.0f} ms)"
    return [work, f"{ours.wall * 1000:,.0f} ms", f"{ours.megabytes:.0f} MB", ratio]


def measure(bench: Bench, cold_rounds: int, aider: Path | None) -> list[list[str]]:
    clone, status = bench.clone, ["git", "status"]
    init, ctags = bench.race(cold_rounds, bench.unmap, ["init"], ["ctags", "-R", "-f", "-", "."])
    rows = [row("Cold `init`", init, "Universal Ctags", ctags)]
    git(clone, "add", "-A")
    bench.commit()
    bench.add_export()
    run(clone, bench.pimap, "patch", "--staged")
    bench.settle()

    steps = [
        ("a body edit", bench.edit_body),
        ("a new export", bench.add_export),
        ("a new file", bench.add_file),
    ]
    for name, edit in steps:

        def prepare(edit: Callable[[], None] = edit) -> None:
            bench.commit()
            edit()

        ours, theirs = bench.race(11, prepare, ["hook", "pre-commit"], status)
        rows.append(row(f"Hook after {name}", ours, "`git status`", theirs))

    def pull_and_edit() -> None:
        bench.commit()
        bench.pull()
        bench.settle()
        bench.add_export()

    ours, theirs = bench.race(cold_rounds, pull_and_edit, ["hook", "pre-commit"], status)
    rows.append(row("Hook after a pull and a new export", ours, "`git status`", theirs))
    ours, theirs = bench.race(11, bench.commit, ["validate"], status)
    rows.append(row("Warm `validate`", ours, "`git status`", theirs))

    bench.edit_body()
    bench.commit()
    ours, _ = bench.race(cold_rounds, bench.forget, ["validate", "--since", "HEAD~1"], status)
    rows.append(row("Cold `validate --since HEAD~1`", ours, "cold `init`", init))
    if aider:
        theirs = cost_of(clone, [aider, "-c", AIDER])
        ratio = f"{init.cpu / theirs.cpu:.2f}× aider's repo map ({theirs.cpu:.1f} s)"
        rows.insert(1, ["Cold `init`, CPU time", f"{init.cpu:.1f} s", "", ratio])
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--repository", default="django", help="one written in Python or C")
    parser.add_argument("--cold-rounds", type=int, default=3)
    parser.add_argument("--aider", type=os.path.abspath, help="a Python that has aider-chat installed")
    options = parser.parse_args()
    with scratch_clone(options.checkouts / options.repository) as clone:
        rows = measure(Bench(options.pimap, clone), options.cold_rounds, options.aider)
    print_table(["Work", "pimap", "Peak memory", "Ratio"], rows)


if __name__ == "__main__":
    main()
