"""Breaks a sample of functions, one at a time, and runs the test command that `pimap show` prints for each.

The checkout is edited in place and restored, because its dependencies must be installed. Its suite must pass.
"""

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from common import absolute, print_table

# Each compiles whatever follows it, and fails as soon as the function runs.
BREAKS = {
    "python": 'raise RuntimeError("broken")',
    "go": 'if true { panic("broken") };',
    "rust": 'if true { panic!("broken") }',
    "java": 'if (true) throw new IllegalStateException("broken");',
    "javascript": 'if (Date.now()) throw new Error("broken");',
    "typescript": 'if (Date.now()) throw new Error("broken");',
}
# How pytest and cargo, Vitest and Jest, Go, and Maven say how many tests passed.
COUNTS = [
    r"(?m)^(?:=+ |test result: ok\. )?(\d+) passed",
    r"(?m)^\s*Tests:?\s.*?(\d+) passed",
    r"(?m)^(--- PASS)",
    r"(?m)Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \d+\s*$",
]
TIMEOUT_SECONDS = 900


class Function(NamedTuple):
    path: str
    language: str
    name: str
    line: int
    end_line: int


@dataclass
class Tally:
    sampled: int = 0
    started: int = 0
    noticed_by_suite: int = 0
    noticed: int = 0
    share: float = 0.0


def run_tests(command: str, checkout: Path) -> tuple[bool, int]:
    """Whether the command passed, and how many tests did."""
    environment = {**os.environ, "CI": "1", "NO_COLOR": "1", "GOFLAGS": "-v", "PYTHONDONTWRITEBYTECODE": "1"}
    try:
        done = subprocess.run(
            command,
            shell=True,
            cwd=checkout,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return False, 0
    counts = [found for pattern in COUNTS for found in re.findall(pattern, done.stdout)]
    return done.returncode == 0, sum(int(count) if count.isdigit() else 1 for count in counts)


def functions(pimap: Path, checkout: Path, below: str) -> Iterator[Function]:
    with tempfile.TemporaryDirectory() as store:
        subprocess.run([pimap, "-q", "scan", "--store", store], cwd=checkout, check=True)
        records = [json.loads(line) for line in next(Path(store).glob("*.jsonl")).read_text().splitlines()]
    for file in (record["file"] for record in records if "file" in record):
        if file["class"] != "source" or file["language"] not in BREAKS or not file["path"].startswith(below):
            continue
        for symbol in file["symbols"]:
            is_test = symbol["is_test"] or symbol["parent"] == "tests"
            is_constructor = symbol["name"] in (symbol["parent"], "constructor")
            if symbol["kind"] in ("function", "method") and not is_test and not is_constructor:
                yield Function(
                    file["path"], file["language"], symbol["name"], symbol["line"], symbol["end_line"]
                )


def broken(text: str, function: Function) -> str | None:
    """The file with a failure at the start of the function, or None if no line opens its body."""
    lines = text.split("\n")
    opener = ":" if function.language == "python" else "{"
    for at in range(function.line - 1, function.end_line - 1):
        if lines[at].rstrip().endswith(opener):
            following = next(line for line in lines[at + 1 :] if line.strip())
            indent = following[: len(following) - len(following.lstrip())]
            return "\n".join([*lines[: at + 1], indent + BREAKS[function.language], *lines[at + 1 :]])
    return None


def measure(pimap: Path, checkout: Path, suite: str, sample: int, below: str) -> Tally:
    passes, suite_size = run_tests(suite, checkout)
    if not passes or not suite_size:
        raise SystemExit(f"`{suite}` must pass in {checkout}, and say how many tests it ran")
    candidates = sorted(functions(pimap, checkout, below))
    random.Random(0).shuffle(candidates)
    tally = Tally()
    unbroken: dict[str, tuple[bool, int]] = {}
    for function in candidates:
        file = checkout / function.path
        original = file.read_bytes()
        changed = broken(original.decode(), function)
        if changed is None:
            continue
        target = f"{function.path}:{function.line}"
        shown = subprocess.run(
            [pimap, "show", "--json", target], cwd=checkout, capture_output=True, check=True
        )
        command = " && ".join(f"({part})" for part in json.loads(shown.stdout)["run"]) or "false"
        if command not in unbroken:
            unbroken[command] = run_tests(command, checkout)
        passes, size = unbroken[command]
        started = passes and size > 0
        try:
            file.write_text(changed)
            noticed = started and not run_tests(command, checkout)[0]
            noticed_by_suite = noticed or not run_tests(suite, checkout)[0]
        finally:
            file.write_bytes(original)
        outcome = "noticed" if noticed else "missed" if noticed_by_suite else "untested"
        print(outcome if started else "did not start", target, function.name, size, command, flush=True)
        tally.sampled += 1
        tally.started += started
        tally.noticed += noticed
        tally.noticed_by_suite += noticed_by_suite
        tally.share += size / suite_size
        if tally.sampled == sample:
            break
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pimap", type=absolute)
    parser.add_argument("checkout", type=absolute)
    parser.add_argument("suite", help="the shell command that runs every test")
    parser.add_argument("--sample", type=int, default=20)
    parser.add_argument("--below", default="", help="break only files whose paths start so")
    args = parser.parse_args()
    tally = measure(args.pimap, args.checkout, args.suite, args.sample, args.below)
    row = [
        args.checkout.name,
        f"{tally.started} of {tally.sampled}",
        f"{tally.noticed} of {tally.noticed_by_suite}",
        f"{tally.share / max(tally.sampled, 1):.0%}",
    ]
    print_table(
        ["Repository", "Started", "Failed, of the breaks that the suite notices", "Share of the suite run"],
        [row],
    )


if __name__ == "__main__":
    main()
