"""Times `pimap find` and `pimap show` in turn with one `rg -l`, and prints the ratios."""

from collections.abc import Callable

from common import arguments, print_table, run, scratch_clone
from speed import Bench, Command, row


def measure(bench: Bench, name: str, task: str, rounds: int) -> list[list[str]]:
    search = ["rg", "-l", name.split(".")[-1], "."]

    def race(work: str, prepare: Callable[[], object], ours: Command, rounds: int = rounds) -> list[str]:
        mine, theirs = bench.race(rounds, prepare, ours, search)
        return row(work, mine, "`rg -l`", theirs)

    commands = {"`find`": ["find", task], "`show`": ["show", name], "`show --task`": ["show", "--task", task]}
    bench.add_export()
    bench.commit()
    bench.settle()
    rows = [race("`show --task` with no cache", bench.forget, commands["`show --task`"], rounds=1)]
    for work, command in commands.items():
        run(bench.clone, bench.pimap, *command)
        rows.append(race(f"Warm {work}", lambda: None, command))
    for work, command in commands.items():
        rows.append(race(f"First {work} after an edit", bench.edit_body, command))
    rows.append(race("First `show` after a new file", bench.add_file, commands["`show`"], rounds=3))
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--repository", default="django", help="one written in Python or C")
    parser.add_argument("--name", default="QuerySet.bulk_create", help="a definition in it")
    parser.add_argument("--task", default="URLField throws ValueError instead of ValidationError on clean")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    with scratch_clone(options.checkouts / options.repository) as clone:
        rows = measure(Bench(options.pimap, clone), options.name, options.task, options.rounds)
    print_table(["Work", "pimap", "Peak memory", "Ratio"], rows)


if __name__ == "__main__":
    main()
