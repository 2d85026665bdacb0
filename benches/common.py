"""What the benchmarks share: their arguments, git, scratch clones and Markdown tables."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("checkouts", type=absolute, help="the folder that holds the repositories")
    parser.add_argument("--pimap", type=absolute, default=ROOT / "target/release/pimap", help="the binary")
    return parser


def absolute(path: str) -> Path:
    return Path(path).resolve()


def run(cwd: Path, *command: str | Path, stdin: str | None = None, check: bool = True) -> str:
    done = subprocess.run(
        command, cwd=cwd, input=stdin, capture_output=True, text=True, errors="replace", check=False
    )
    if check and done.returncode != 0:
        raise RuntimeError(f"{' '.join(map(str, command))} failed in {cwd}: {done.stderr}")
    return done.stdout


def git(repo: Path, *args: str | Path, stdin: str | None = None) -> str:
    return run(repo, "git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", *args, stdin=stdin)


@contextmanager
def scratch_clone(repo: Path, *options: str) -> Iterator[Path]:
    """A clone to write in, so that the checkout itself is never touched."""
    with tempfile.TemporaryDirectory(prefix="pimap-bench-") as folder:
        clone = Path(folder) / repo.name
        git(repo, "clone", "--quiet", "--shared", *options, repo, clone)
        yield clone


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
