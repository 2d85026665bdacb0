"""Measures how often `pimap find` ranks every changed file near the top, beside BM25.

Each case is searched at the commit before its answer, so no later history is seen. The records
that this writes hold every signal's value, for find_fit.py.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from common import absolute, arguments, git, print_table, run, scratch_clone
from find_bm25 import Bm25
from find_cases import Case, commits, is_source, issues, with_titles

COMMIT_REPOS = ["cargo", "cli", "gson", "redis", "vite"]
CANDIDATES = 100
TOPS = (1, 5, 10)

Record = dict[str, Any]
Ranker = Callable[[Record], list[str]]


def search(pimap: Path, repo: Path, case: Case, *options: str) -> list[Record]:
    limit = ["--limit", str(CANDIDATES)]
    answer = run(repo, pimap, "find", "--json", "--explain", *limit, *options, "-", stdin=case.text)
    return [{"path": hit["path"], "signals": hit["signals"]} for hit in json.loads(answer)["hits"]]


def search_maps(pimap: Path, repo: Path, case: Case) -> list[Record]:
    """Maps the commit in the index, which needs no checkout."""
    git(repo, "read-tree", case.rev)
    run(repo, pimap, "patch", "--staged", "--quiet")
    return search(pimap, repo, case, "--maps-only", "--rev", git(repo, "write-tree", "--missing-ok").strip())


def measure(pimap: Path, checkout: Path, cases: list[Case], with_maps: bool) -> Iterator[Record]:
    baseline = Bm25(checkout)
    with scratch_clone(checkout, "--no-checkout") as clone:
        for case in cases:
            plain = baseline.rank(case.rev, case.text)
            yield {
                "id": case.id,
                "repo": case.repo,
                "kind": case.kind,
                "gold": case.gold,
                "bm25": plain[: max(TOPS)],
                "source_first": sorted(plain, key=is_source, reverse=True)[: max(TOPS)],
                "find": search(pimap, clone, case, "--rev", case.rev),
                "maps": search_maps(pimap, clone, case) if with_maps and case.kind == "issue" else None,
            }


def paths(hits: list[Record]) -> list[str]:
    return [hit["path"] for hit in hits]


def groups(records: Sequence[Record]) -> dict[str, list[Record]]:
    """The rows of a report: the issues, then the commits by repository and by kind."""
    rows = {f"{kind}s": [it for it in records if it["kind"] == kind] for kind in ("issue", "title")}
    for field in ("repo", "kind"):
        for record in records:
            if record["kind"] not in ("issue", "title"):
                rows.setdefault(f"commits: {record[field]}", []).append(record)
    return {name: members for name, members in rows.items() if members}


def success(records: Sequence[Record], ranker: Ranker) -> str:
    """The share of cases with every changed file in the top 1, 5 and 10."""
    found = [[set(record["gold"]) <= set(ranker(record)[:top]) for record in records] for top in TOPS]
    return " / ".join(f"{100 * sum(column) / len(records):.1f}" for column in found)


def report(records: Sequence[Record], rankers: dict[str, Ranker]) -> None:
    rankers = {"BM25": lambda it: it["bm25"], "Source-first BM25": lambda it: it["source_first"], **rankers}
    rows = [
        [name, len(members), *(success(members, ranker) for ranker in rankers.values())]
        for name, members in groups(records).items()
    ]
    print_table(["Top 1 / 5 / 10, %", "Cases", *rankers], rows)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("records", type=absolute, help="the JSON Lines file to write")
    parser.add_argument("--issues", type=absolute, help="JSON Lines of id, repo, base_commit, text, gold")
    parser.add_argument(
        "--commits", nargs="*", default=COMMIT_REPOS, help="repositories to take commits from"
    )
    parser.add_argument("--skip", type=int, default=0, help="how many of the newest commits to pass over")
    parser.add_argument("--maps", action="store_true", help="also map each issue's commit, for --maps-only")
    args = parser.parse_args()

    cases = with_titles(issues(args.checkouts, args.issues)) if args.issues else []
    cases += [case for name in args.commits for case in commits(args.checkouts / name, args.skip)]
    records = []
    with args.records.open("w", encoding="utf-8") as output:
        for name, members in groupby(cases, key=lambda case: case.repo):
            for record in measure(args.pimap, args.checkouts / name, list(members), args.maps):
                print(json.dumps(record), file=output, flush=True)
                records.append(record)
    report(records, {"find": lambda record: paths(record["find"])})
    if mapped := [record for record in records if record["maps"] is not None]:
        print(f"\n--maps-only on the issues: {success(mapped, lambda record: paths(record['maps']))}")


if __name__ == "__main__":
    main()
