"""Following the line that `pimap init` prints keeps the pairs out of a real package."""

import json
import re
import tarfile
import zipfile

import pytest


def advice(repo):
    lines = list(json.loads(repo.ok("pimap -q init --json"))["packaging"])
    assert len(lines) <= 1, lines
    return lines[0] if lines else None


def pattern(line):
    """The pattern that a line of advice gives."""
    return re.search(r'["`]([!*/]*\.pi-map[^"`]*)["`]', line)[1]


def assert_advice_works(repo, pack, follow, source):
    assert any(".pi-map.md" in name for name in pack())
    follow(advice(repo))
    packed = pack()
    assert any(name.endswith(source) for name in packed), packed
    assert [name for name in packed if re.search(r"\.pi-map.*\.md", name)] == []
    assert advice(repo) is None


@pytest.mark.parametrize("lists", ["files", ".npmignore", "nothing"])
def test_npm(repo, lists):
    manifest = {"name": "shop", "version": "1.0.0"} | ({"files": ["lib"]} if lists == "files" else {})
    repo.write({".npmignore": "notes\n"} if lists == ".npmignore" else {})
    repo.commit_mapped({"package.json": json.dumps(manifest), "lib/index.js": "", "lib/cart/index.js": ""})

    def pack():
        return repo.ok("npm pack --dry-run --offline --no-update-notifier").split()

    def follow(line):
        if ".npmignore" in line:
            repo.append(".npmignore", pattern(line) + "\n")
        else:
            repo.write({"package.json": json.dumps(manifest | {"files": ["lib", pattern(line)]})})

    assert_advice_works(repo, pack, follow, "lib/cart/index.js")


@pytest.mark.parametrize("include", [None, "/src", "src/**/*"])
def test_cargo(repo, include):
    package = '[package]\nname = "shop"\nversion = "1.0.0"\nedition = "2021"\n'
    listed = f'include = ["{include}"]\n' if include else ""
    repo.commit_mapped({"Cargo.toml": package + listed, "src/lib.rs": "", "src/cart/mod.rs": ""})

    def pack():
        return repo.ok("cargo package --list --offline --allow-dirty --quiet").split()

    def follow(line):
        assert ("`include`" in line) == bool(include)
        setting = f'include = ["{include}", "{pattern(line)}"]' if include else line.split("`")[1]
        repo.write({"Cargo.toml": f"{package}{setting}\n"})

    assert_advice_works(repo, pack, follow, "src/cart/mod.rs")


@pytest.mark.parametrize(
    ("backend", "settings"),
    [
        ("hatchling.build", ""),
        ("hatchling.build", '[tool.hatch.build.targets.wheel]\npackages = ["shop"]\n'),
        ("hatchling.build", '[tool.hatch.build.targets.sdist]\nexclude = ["notes"]\n'),
        ("poetry.core.masonry.api", ""),
        ("flit_core.buildapi", ""),
    ],
)
def test_python(repo, backend, settings):
    project = '[project]\nname = "shop"\nversion = "1.0"\ndescription = "Sells."\n'
    system = f'[build-system]\nrequires = []\nbuild-backend = "{backend}"\n'
    sources = {"shop/__init__.py": "", "shop/cart/__init__.py": ""}
    repo.commit_mapped({"pyproject.toml": project + system + settings, **sources})
    targets = "--sdist --wheel"

    def pack():
        repo.ok(f"python -m build --no-isolation --outdir ../dist {targets}")
        dist = repo.root.parent / "dist"
        with (
            tarfile.open(next(dist.glob("*.tar.gz"))) as sdist,
            zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel,
        ):
            return sdist.getnames() + wheel.namelist()

    def follow(line):
        nonlocal targets
        if "from the sdist" in line:
            targets = ""
        if "any target's own" in line:
            repo.write(
                {"pyproject.toml": repo.read("pyproject.toml").replace('"notes"', f'"{pattern(line)}"')}
            )
        setting, table = re.search(r"`(.+?)` under (\[.+?\])", line).groups()
        repo.append("pyproject.toml", f"{table}\n{setting}\n")

    assert_advice_works(repo, pack, follow, "shop/cart/__init__.py")
