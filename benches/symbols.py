"""Compares the public top-level symbols that pimap finds with an independent oracle's.

Usage: python3 benches/symbols.py CHECKOUTS [--pimap BINARY] [--language NAME] [--differences]

Needs Universal Ctags, and Node with the `typescript` package on NODE_PATH. A corpus that is not
in CHECKOUTS is reported and left out. Exits 1 if a language with a target misses it.
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import symbols_oracles as oracles
from common import arguments, git, print_table, run, scratch_clone
from symbols_oracles import Oracle, Symbols

TARGET = 0.97
HAS_TARGET = {"Rust", "Python", "TypeScript", "Go", "Java", "C"}
# Pairs show no symbols for tests.
TEST_FILE = re.compile(r"(^|/)(test_[^/]*|tests|conftest)\.\w+$|(_test|\.test|\.spec|Tests?|IT)\.\w+$")


@dataclass(frozen=True)
class Corpus:
    language: str
    oracle: Oracle
    suffixes: tuple[str, ...]
    # Each is a checkout's name, then a directory inside it.
    sources: tuple[str, ...]
    # The kinds of symbol that the oracle cannot see.
    unseen: tuple[str, ...] = ("re-export",)


CORPORA = [
    Corpus("Rust", oracles.RUST, (".rs",), ("ripgrep/crates", "cargo/src"), ("re-export", "const")),
    Corpus("Python", oracles.python, (".py",), ("django/django", "pytest/src")),
    Corpus("TypeScript", oracles.typescript, (".ts",), ("vite/packages/vite/src",), ()),
    Corpus("Go", oracles.GO, (".go",), ("cli/pkg", "cli/internal", "cli/api")),
    Corpus("Java", oracles.JAVA, (".java",), ("gson",)),
    Corpus("C", oracles.C, (".c", ".h"), ("redis/src",)),
    Corpus("C++", oracles.CPP, (".cc", ".h"), ("leveldb",)),
    Corpus("C#", oracles.CSHARP, (".cs",), ("serilog/src",), ("type",)),
    Corpus("Ruby", oracles.RUBY, (".rb",), ("rack/lib",), ("const", "mod")),
    Corpus("PHP", oracles.PHP, (".php",), ("monolog/src",), ("enum",)),
    Corpus("Kotlin", oracles.KOTLIN, (".kt",), ("okio/okio/src",)),
    Corpus("Swift", oracles.SWIFT, (".swift",), ("swift-argument-parser/Sources",)),
    Corpus("Scala", oracles.SCALA, (".scala",), ("os-lib/os",)),
    Corpus("Shell", oracles.SHELL, (".sh", ".bash"), ("bats-core/lib", "redis/utils", "cli/script")),
    Corpus("Lua", oracles.LUA, (".lua",), ("Penlight/lua",), ("var",)),
    Corpus("Elixir", oracles.ELIXIR, (".ex",), ("plug/lib",), ("mod", "protocol")),
]


def found_by_pimap(pimap: Path, checkout: Path, under: str, corpus: Corpus) -> tuple[list[str], Symbols]:
    """The corpus's files that lie in mapped directories and are not tests, and their symbols."""
    tracked = git(checkout, "ls-files", "-z", "--", under or ".").split("\0")
    wanted = {path for path in tracked if path.endswith(corpus.suffixes) and not TEST_FILE.search(path)}
    files: list[str] = []
    symbols: Symbols = set()
    for directory in sorted({str(PurePosixPath(path).parent) for path in wanted}):
        report = json.loads(run(checkout, pimap, "explain", directory, "--json"))
        for file in report.get("files") or []:
            if file["path"] in wanted:
                files.append(file["path"])
                seen = (symbol for symbol in file["symbols"] if symbol["kind"] not in corpus.unseen)
                symbols.update((file["path"], symbol["name"]) for symbol in seen)
    return files, symbols


def measure(pimap: Path, checkouts: Path, corpus: Corpus) -> tuple[int, Symbols, Symbols]:
    """How many files were compared, what pimap found and what the oracle found."""
    count = 0
    found: Symbols = set()
    expected: Symbols = set()
    for source in corpus.sources:
        name, _, under = source.partition("/")
        if not (checkouts / name).is_dir():
            print(f"{corpus.language}: left out {name}, which is not in {checkouts}", file=sys.stderr)
            continue
        with scratch_clone(checkouts / name) as clone:
            files, symbols = found_by_pimap(pimap, clone, under, corpus)
            answers = corpus.oracle(clone, files)
        count += len(files)
        found.update((f"{name}/{path}", symbol) for path, symbol in symbols)
        expected.update((f"{name}/{path}", symbol) for path, symbol in answers)
    return count, found, expected


def main() -> int:
    parser = arguments("Compare pimap's symbols with an oracle's.")
    parser.add_argument("--language", choices=[corpus.language for corpus in CORPORA], action="append")
    parser.add_argument("--differences", action="store_true", help="list each disagreement")
    args = parser.parse_args()

    missed = False
    rows = []
    for corpus in CORPORA:
        if args.language and corpus.language not in args.language:
            continue
        count, found, expected = measure(args.pimap, args.checkouts, corpus)
        agreed = len(found & expected)
        recall, precision = agreed / max(len(expected), 1), agreed / max(len(found), 1)
        missed |= corpus.language in HAS_TARGET and min(recall, precision) < TARGET
        if count:
            rows.append(
                (corpus.language, f"{count:,}", f"{len(expected):,}", f"{recall:.1%}", f"{precision:.1%}")
            )
        for path, name in sorted(found ^ expected) if args.differences else []:
            print(f"only {'pimap' if (path, name) in found else 'oracle'}: {path} {name}")
    print_table(("Language", "Files", "Oracle's symbols", "Recall", "Precision"), rows)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
