"""A temporary git repository in which real tools and the pimap on PATH are run."""

import os
import subprocess
from pathlib import Path

import pytest


class Repo:
    def __init__(self, root: Path, settings: Path) -> None:
        self.root = root
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        # Hook managers switch themselves off when they see that they are in CI.
        self.env.pop("CI", None)
        self.env |= {
            "GIT_CONFIG_GLOBAL": str(settings / "gitconfig"),
            "GIT_CONFIG_NOSYSTEM": "1",
            "PRE_COMMIT_HOME": str(settings / "pre-commit"),
        }
        root.mkdir()
        self.ok("git init -q -b main && git config user.name Test && git config user.email test@example.com")

    def run(self, command: str) -> subprocess.CompletedProcess[str]:
        """Runs a shell command. Its stdout holds both streams."""
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(
            command, shell=True, cwd=self.root, env=self.env, text=True, check=False, **streams
        )

    def ok(self, command: str) -> str:
        done = self.run(command)
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        return done.stdout

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)

    def read(self, name: str) -> str:
        return (self.root / name).read_text()

    def append(self, name: str, text: str) -> None:
        self.write({name: self.read(name) + text})

    def commit_mapped(self, files: dict[str, str]) -> None:
        self.write(files)
        self.ok("pimap init && git add -A && git commit -qm map")


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    return Repo(tmp_path / "repo", tmp_path)
