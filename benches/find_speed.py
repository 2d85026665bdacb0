"""Times `pimap find` against one `rg -l` on Django, and `pimap tree` on 1,000 of its files."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from common import arguments, git, print_table, run, scratch_clone

ROUNDS = 15
TREE_FILES = 1000
WORDS = "URLField throws ValueError instead of ValidationError on clean"
REPORT = "docs/topics/db/transactions.txt"
EDITED = "django/core/validators.py"


def milliseconds(cwd: Path, *command: str | Path) -> float:
    start = time.perf_counter()
    run(cwd, *command)
    return 1000 * (time.perf_counter() - start)


def medians(trials: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Trials take turns, so that a busy machine slows them alike."""
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(ROUNDS)]
    return {name: statistics.median(times[name] for times in rounds) for name in trials}


def time_find(pimap: Path, repo: Path) -> dict[str, float]:
    report = (repo / REPORT).read_text(encoding="utf-8")[:3000]

    def after_edit() -> float:
        with (repo / EDITED).open("a", encoding="utf-8") as file:
            file.write("# edited\n")
        return milliseconds(repo, pimap, "find", WORDS)

    def after_commit() -> float:
        git(repo, "commit", "--quiet", "--all", "--message", "Edit a validator")
        return milliseconds(repo, pimap, "find", WORDS)

    cold = milliseconds(repo, pimap, "find", WORDS)
    trials = {
        "`rg -l`": lambda: milliseconds(repo, "rg", "-l", "URLField", "."),
        "`find`, one line": lambda: milliseconds(repo, pimap, "find", WORDS),
        "`find`, 3 KB of text": lambda: milliseconds(repo, pimap, "find", report),
        "`find`, after an edit": after_edit,
        "`find`, after a commit": after_commit,
    }
    return medians(trials) | {"`find`, empty cache": cold}


def time_tree(pimap: Path, repo: Path) -> dict[str, float]:
    kept = set(git(repo, "ls-files", "*.py").splitlines()[:TREE_FILES])
    others = [path for path in git(repo, "ls-files", "-z").split("\0") if path and path not in kept]
    remove = ["rm", "--quiet", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"]
    git(repo, "--literal-pathspecs", *remove, stdin="\0".join(others))
    trials: dict[str, Callable[[], float]] = {
        "`tree`, 1,000 files": lambda: milliseconds(repo, pimap, "tree"),
        "`tree --budget 4000`, 1,000 files": lambda: milliseconds(repo, pimap, "tree", "--budget", "4000"),
    }
    return medians(trials)


def main() -> None:
    args = arguments(__doc__).parse_args()
    with scratch_clone(args.checkouts / "django") as repo:
        # Git rereads every file that is as new as its index.
        time.sleep(1)
        git(repo, "status")
        times = time_find(args.pimap, repo) | time_tree(args.pimap, repo)
    rows = [[name, f"{ms:.0f}", f"{ms / times['`rg -l`']:.2f}"] for name, ms in times.items()]
    print_table(["Run", "ms", "Times `rg -l`"], rows)


if __name__ == "__main__":
    main()
