"""Runs the test commands that pairs print, and counts those that select their directory's tests.

The pairs are made in a scratch clone. The commands run in the checkout itself, which must have its
dependencies installed, and where they may leave build output. They are the repository's own code,
so give only checkouts that you trust.
"""

import argparse
import os
import random
import re
import shlex
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

from common import ROOT, absolute, git, print_table, run, scratch_clone

HINT = re.compile(r"^- (?:test|run these tests)[^→\n]*→ run `([^`]+)`(.*)$", re.MULTILINE)
TEST_FILE = re.compile(r"(^|/)test_[^/]*$|(^|/)tests\.py$|[_.](test|spec)\.\w+$|Tests?\.\w+$")
TEST_NAME = re.compile(r"^func (Test\w+)|#\[(?:\w+::)?test\]\s*(?:async )?fn (\w+)", re.MULTILINE)
COLOUR = re.compile(r"\x1b\[[\d;]*m")
SOME_RAN = re.compile(
    r"(?<![\w.])[1-9]\d* (tests?|runs|examples|passed|passing|success)"
    r"|(Tests( run)?|PASS|Ok|pass):? +[1-9]|failed out of [1-9]"
)
NOT_STARTED = re.compile(
    r"command not found|: not found|Failed to spawn|Unrecognized|[Uu]nknown option|unrecognized arg"
    r"|SyntaxError|could not compile|\[(build|setup) failed\]"
)


@dataclass(frozen=True)
class Runner:
    """How to make a runner name the tests that it selects: `pattern` is replaced by `listing`."""

    pattern: str
    listing: str
    extensions: str
    # A runner that cannot list its tests runs them, and may then fail although it chose well.
    only_lists: bool = True


SCRIPTS = ".js .jsx .mjs .cjs .ts .tsx .mts"
# Gradle names no test that passes, but writes a report for each class that ran.
REPORTS = "find . -path '*/build/test-results/*.xml'"
RUNNERS = [
    Runner(r"(\bpytest\b.*)", r"\1 --collect-only -q -o addopts=", ".py"),
    Runner(r"((manage\.py test|runtests\.py) .+)", r"\1 -v 2 --parallel 1", ".py", only_lists=False),
    Runner(r"(\bjest\b.*)", r"\1 --listTests", SCRIPTS),
    Runner(r"\bvitest run\b", "vitest list --filesOnly", SCRIPTS),
    Runner(r"(\bplaywright test\b.*)", r"\1 --list", SCRIPTS),
    Runner(r"\bgo test\b", "go test -vet=off -list .", ".go"),
    Runner(r"(\bcargo test\b.*)", r"\1 -- --list", ".rs"),
    Runner(r"(\bphpunit\b.*)", r"\1 --list-tests", ".php"),
    Runner(r"(\brspec\b.*)", r"\1 --dry-run --format json", ".rb"),
    Runner(r"(\bbusted\b.*)", r"\1 --list", ".lua"),
    Runner(r"(\bmix test\b.*)", r"\1 --trace", ".exs", only_lists=False),
    Runner(r"(.*-Dtest=.*)", r"\1", ".java .kt .groovy", only_lists=False),
    Runner(r"(.*\bgradlew? .*)", rf"{REPORTS} -delete; \1; {REPORTS}", ".java .kt .groovy", only_lists=False),
    Runner(r"(\b(dart|flutter) test\b.*)", r"\1 --reporter json", ".dart", only_lists=False),
]


@dataclass(frozen=True)
class Hint:
    directory: Path
    command: str
    read: tuple[Path, ...]


def hints(checkout: Path, pimap: Path) -> list[Hint]:
    """Each distinct test command, with the first directory that prints it."""
    found: dict[str, Hint] = {}
    with scratch_clone(checkout) as clone:
        run(clone, pimap, "init")
        for pair in sorted(clone.rglob(".pi-map.md"), key=lambda path: (len(path.parts), path)):
            for command, rest in HINT.findall(pair.read_text()):
                read = tuple(map(Path, re.findall(r"`([^`]+)`", rest)))
                found.setdefault(command, Hint(pair.parent.relative_to(clone), command, read))
    return list(found.values())


def execute(checkout: Path, command: str, seconds: int) -> tuple[str, bool]:
    """All that a command prints within the time limit, and whether it succeeded."""
    process = subprocess.Popen(
        ["sh", "-c", command],
        cwd=checkout,
        env=os.environ | {"CI": "1", "NO_COLOR": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    )
    try:
        output = process.communicate(timeout=seconds)[0]
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        output = process.communicate()[0]
    return COLOUR.sub("", output), process.returncode == 0


def own_tests(checkout: Path, hint: Hint, runner: Runner) -> list[list[str]]:
    """For each test file in the directory or in the places that its hint names, the words that
    would show that it was selected: its tests' names in Go and Rust, and elsewhere its own."""
    # A verb or a module is no place of tests, although a directory may have its name.
    command = re.sub(r"\b(mix|go|cargo|dart|flutter|playwright|\.py) test\b", r"\1", hint.command)
    words = shlex.split(re.sub(r" -pl \S+", "", command))
    top = Path(words[1] if words[0] == "cd" else ".")
    named = [top / word for word in words if word not in (".", str(top)) and not word.endswith(".py")]
    named += [top / word for word in words if TEST_FILE.search(word)]
    places = [hint.directory, *hint.read, *(path for path in named if (checkout / path).exists())]
    files = git(checkout, "--literal-pathspecs", "ls-files", "-z", "--", *places).split("\0")
    signs = []
    for file in (Path(file) for file in files if Path(file).suffix in runner.extensions.split()):
        if file.suffix in (".go", ".rs"):
            text = (checkout / file).read_text(errors="replace")
            signs.append(["".join(groups) for groups in TEST_NAME.findall(text)])
        elif TEST_FILE.search(file.as_posix()):
            signs.append([file.stem])
    return [words for words in signs if words]


def judge(checkout: Path, hint: Hint, seconds: int) -> tuple[str, str]:
    """`selected`, `started` or `failed`, and the evidence."""
    runner = next((runner for runner in RUNNERS if re.search(runner.pattern, hint.command)), None)
    command = re.sub(runner.pattern, runner.listing, hint.command, count=1) if runner else hint.command
    # Zig says nothing of the tests that pass unless it is asked to.
    command = command.replace("zig build test", "zig build test --summary all")
    output, succeeded = execute(checkout, command, seconds)
    if runner:
        tests = own_tests(checkout, hint, runner)
        shown = sum(any(word in output for word in words) for words in tests)
        # An error names files too, so a listing counts only if it succeeds.
        is_selected = 2 * shown >= len(tests) > 0 and (succeeded or not runner.only_lists)
        evidence = f"{shown} of {len(tests)} test files"
    else:
        is_selected, evidence = SOME_RAN.search(output) is not None, "run in full"
    if is_selected:
        return "selected", evidence
    verdict = "failed" if NOT_STARTED.search(output) else "started"
    return verdict, f"{evidence}\n{output[-600:]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=absolute, nargs="+", help="repositories that are ready to test")
    parser.add_argument("--pimap", type=absolute, default=ROOT / "target/release/pimap", help="the binary")
    parser.add_argument("--sample", type=int, default=10, help="how many commands to run in each")
    parser.add_argument("--seconds", type=int, default=300, help="the time limit of one command")
    parser.add_argument("--only", default="", help="a pattern that a command must match")
    options = parser.parse_args()
    rows = []
    for checkout in options.checkouts:
        printed = [hint for hint in hints(checkout, options.pimap) if re.search(options.only, hint.command)]
        verdicts = []
        for hint in random.Random(1).sample(printed, min(options.sample, len(printed))):
            verdict, evidence = judge(checkout, hint, options.seconds)
            print(f"{verdict}: {checkout.name}/{hint.directory}: {hint.command}: {evidence}", flush=True)
            verdicts.append(verdict)
        commit = git(checkout, "rev-parse", "--short=10", "HEAD").strip()
        started = len(verdicts) - verdicts.count("failed")
        rows.append([checkout.name, commit, len(printed), len(verdicts), started, verdicts.count("selected")])
    print_table(["Repository", "Commit", "Commands", "Run", "Started", "Selected"], rows)


if __name__ == "__main__":
    main()
