"""Times queries on Django in turn with `git status`, and prints the ratios."""

from collections.abc import Callable

from common import arguments, print_table, run, scratch_clone
from speed import Bench, row

QUESTIONS = [
    ["consumers", "django/utils/text.py"],
    ["consumers", "QuerySet.bulk_create"],
    ["impact", "QuerySet._batched_insert"],
    ["impact", "django/db/models/query.py"],
    ["lookup", "no_such_name"],
]


def measure(bench: Bench, rounds: int) -> list[list[str]]:
    def race(
        work: str, prepare: Callable[[], object], question: list[str], rounds: int = rounds
    ) -> list[str]:
        ours, theirs = bench.race(rounds, prepare, ["query", *question], ["git", "status"])
        return row(work, ours, "`git status`", theirs)

    usual = QUESTIONS[1]
    bench.add_export()
    rows = [race("No cache", bench.forget, usual, rounds=1)]
    bench.settle()
    rows += [race(f"Warm `{' '.join(question)}`", lambda: None, question) for question in QUESTIONS]
    rows.append(race("First after a body edit", bench.edit_body, usual))
    rows.append(race("First after a new function", bench.add_export, usual))
    rows.append(race("First after a new file", bench.add_file, usual))
    run(bench.clone, bench.pimap, "scan")
    rows.append(race("From a stored snapshot", lambda: None, [*usual, "--snapshot", "latest"]))
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with scratch_clone(options.checkouts / "django") as clone:
        rows = measure(Bench(options.pimap, clone), options.rounds)
    print_table(["Query", "pimap", "Peak memory", "Ratio"], rows)


if __name__ == "__main__":
    main()
