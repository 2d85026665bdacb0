"""Prints pairs drawn at random from real applications, to be read and labelled."""

import random

from common import arguments, run, scratch_clone

APPLICATIONS = (
    "excalidraw",
    "full-stack-fastapi-template",
    "lobsters",
    "spring-petclinic",
    "leveldb",
    "paperless-ngx",
    "memos",
)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", default=APPLICATIONS, metavar="NAME", help="the repositories")
    parser.add_argument("--seed", type=int, default=1, help="of the draw")
    parser.add_argument("--count", type=int, default=100, help="how many pairs to draw")
    args = parser.parse_args()

    pool: list[tuple[str, str]] = []
    for name in args.only:
        with scratch_clone(args.checkouts / name, "--no-checkout") as clone:
            # A blob that the clone lacks fails the checkout of that file alone.
            run(clone, "git", "checkout", "HEAD", "--", ".", check=False)
            run(clone, args.pimap, "init")
            pool += [(name, path.read_text()) for path in sorted(clone.rglob(".pi-map.md"))]
    print(f"{len(pool)} pairs in all. An index says nothing that its map and its children's maps do not.")
    for number, (name, text) in enumerate(random.Random(args.seed).sample(pool, args.count), start=1):
        print(f"\n===== {number}: {name}\n{text}")


if __name__ == "__main__":
    main()
