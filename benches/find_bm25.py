"""The baseline for `pimap find`: Okapi BM25 over the path and text of every text file."""

import math
import subprocess
from collections import Counter
from pathlib import Path

from common import git

K1, B = 1.2, 0.75
MAX_BYTES = 2 << 20
WORD_BYTES = bytes(byte if chr(byte).isalnum() or byte == 95 or byte > 127 else 32 for byte in range(256))


def words(text: bytes) -> Counter[bytes]:
    return Counter(text.lower().translate(WORD_BYTES).split())


class Bm25:
    """Keeps the files of the last commit, which the next one mostly shares."""

    def __init__(self, repo: Path) -> None:
        self.repo = repo
        self.texts: dict[tuple[str, str], tuple[Counter[bytes], int]] = {}

    def rank(self, rev: str, query: str) -> list[str]:
        self.load(rev)
        texts = {path: text for (path, _), text in self.texts.items() if text[1]}
        asked = words(query.encode())
        shared = {path: asked.keys() & counts.keys() for path, (counts, _) in texts.items()}
        holders = Counter(word for found in shared.values() for word in found)
        rarity = {
            word: math.log1p((len(texts) - held + 0.5) / (held + 0.5)) for word, held in holders.items()
        }
        mean_length = sum(length for _, length in texts.values()) / len(texts)

        def score(path: str) -> float:
            counts, length = texts[path]
            half = K1 * (1 - B + B * length / mean_length)
            return sum(asked[it] * rarity[it] * counts[it] / (counts[it] + half) for it in shared[path])

        return sorted(sorted(texts), key=score, reverse=True)

    def load(self, rev: str) -> None:
        rows = (row.split("\t", 1) for row in git(self.repo, "ls-tree", "-rz", rev).split("\0") if row)
        files = {(path, head.split()[2]) for head, path in rows if head.startswith("100")}
        self.texts = {file: text for file, text in self.texts.items() if file in files}
        new = sorted(files - self.texts.keys())
        for (path, blob), content in zip(new, self.read([blob for _, blob in new]), strict=True):
            is_text = len(content) <= MAX_BYTES and b"\0" not in content[:8000]
            counts = words(path.encode() + b" " + content if is_text else b"")
            self.texts[path, blob] = counts, counts.total()

    def read(self, blobs: list[str]) -> list[bytes]:
        command, request = ["git", "cat-file", "--batch"], "".join(f"{blob}\n" for blob in blobs).encode()
        output = subprocess.run(command, cwd=self.repo, input=request, capture_output=True, check=True).stdout
        contents, at = [], 0
        for _ in blobs:
            start = output.index(b"\n", at) + 1
            header = output[at:start].split()
            if header[-1] == b"missing":
                contents.append(b"\0")
                at = start
            else:
                contents.append(output[start : start + int(header[-1])])
                at = start + int(header[-1]) + 1
        return contents
