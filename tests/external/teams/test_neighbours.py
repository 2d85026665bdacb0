"""Tools that read every file in a directory still pass once the repository is mapped."""

import re

import pytest


def assert_unfolding_would_break(repo, command):
    """Shows that the tool passes because of a fold, and not because it overlooks pairs."""
    repo.write({".pi-map.toml": 'unfold = ["**"]\n'})
    repo.ok("pimap patch")
    assert repo.run(command).returncode != 0


@pytest.mark.parametrize("chart", ["charts/shop", "."])
def test_helm_lint(repo, chart):
    repo.ok(f"helm create ../shop && mkdir -p {chart} && cp -R ../shop/. {chart}")
    # The stock .helmignore is left out: a chart need not have one.
    repo.ok(f"rm {chart}/.helmignore")
    repo.commit_mapped({"src/main.py": ""})
    repo.ok(f"helm lint --strict {chart} && helm template {chart}")
    assert_unfolding_would_break(repo, f"helm lint --strict {chart}")


@pytest.mark.parametrize("source", ["docs", "docs/source"])
def test_sphinx_with_myst(repo, source):
    repo.commit_mapped(
        {
            f"{source}/conf.py": 'project = "Shop"\nextensions = ["myst_parser"]\n',
            f"{source}/index.md": "# Shop\n\n```{toctree}\nguide/start\n```\n",
            f"{source}/guide/start.md": "# Start\n",
        }
    )
    build = f"sphinx-build -W -q -E {source} ../html"
    repo.ok(build)
    assert_unfolding_would_break(repo, build)


@pytest.mark.parametrize(
    ("settings", "directory"),
    [("pyproject.toml", "changes"), ("towncrier.toml", "news"), ("pyproject.toml", "shop/newsfragments")],
)
def test_towncrier_check(repo, settings, directory):
    where = 'package = "shop"' if directory.startswith("shop/") else f'directory = "{directory}"'
    repo.write({settings: f"[tool.towncrier]\n{where}\nignore = []\n", "shop/__init__.py": ""})
    repo.commit_mapped({f"{directory}/1.feature": "Adds carts.\n"})
    repo.write({f"{directory}/2.bugfix": "Mends carts.\n"})
    repo.ok("git switch -qc fix && pimap patch && git add -A && git commit -qm fix")
    repo.ok("towncrier check --compare-with main")
    assert_unfolding_would_break(repo, "towncrier check --compare-with main")


def test_prettier_and_markdownlint(repo):
    awkward = '"""Uses *stars*, <b>tags</b>, _under_scores_ and a bare https://example.com <!-- too."""\n'
    repo.commit_mapped(
        {
            "README.md": "# Shop\n\nSells things.\n",
            "shop/__init__.py": awkward,
            "shop/__tests__/test_a.py": "def test_a(): ...\n",
            "shop/_a_b_/*c*/__main__.py": "def __call__(): ...\n",
            "app/(site)/[id]/page.tsx": "export default function Page() {}\n",
            "app/a b/1. c#/x.js": "export const x = 1;\n",
        }
    )
    repo.ok("prettier --check .")
    linted = repo.ok("markdownlint-cli2 '**/*.md'")
    files = len(repo.ok("git ls-files '*.md'").splitlines())
    assert f"Linting: {files} file" in linted


def test_a_vite_build_ships_no_pair(repo):
    repo.commit_mapped(
        {
            ".gitignore": "dist\nnode_modules\n",
            "package.json": '{"name": "shop", "private": true, "type": "module"}\n',
            "index.html": '<script type="module" src="/src/main.js"></script>\n',
            "src/main.js": 'console.log(import.meta.glob("./posts/*.md", { query: "?raw", eager: true }));\n',
            "src/posts/hello.md": "# Hello\n",
            "public/robots.txt": "User-agent: *\n",
            "public/icons/shop.svg": "<svg/>\n",
        }
    )
    ships_none = "vite build && test -f dist/icons/shop.svg && ! grep -r pi-map dist"
    repo.ok(ships_none)
    assert_unfolding_would_break(repo, ships_none)


def test_eleventy(repo):
    repo.commit_mapped(
        {
            "package.json": '{"private": true, "devDependencies": {"@11ty/eleventy": "3"}}',
            "index.md": "# Home\n",
            "guide/start.md": "# Start\n",
        }
    )
    line = re.search(r"add `(.+)` to an \.eleventyignore", repo.ok("pimap init"))[1]
    assert ".pi-map" in repo.ok("eleventy --to=json")
    repo.write({".eleventyignore": f"{line}\n"})
    pages = repo.ok("eleventy --to=json")
    assert "guide/start" in pages and ".pi-map" not in pages
    assert "to an .eleventyignore" not in repo.ok("pimap init")
