"""The README and the manual, as blocks of code and links.

A comment on the line before a block keeps it from being run, and says why. If the comment quotes the
beginnings of some commands, only those are left out. What is left out is still parsed.

    <!-- not run: `rara up` never returns -->
"""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCE = re.compile(r"^(?:<!-- not run: ([^\n]*) -->\n)?```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    text: str
    excuse: str | None

    def __str__(self):
        return f"{self.page.relative_to(ROOT)}:{self.line}"

    @property
    def file_name(self):
        """A block that opens with a file's name is that file of a package."""
        named = re.match(r"# (\S+\.(?:py|toml))\n", self.text)
        return named and named[1]

    def commands(self):
        """Each command between line ends and `&&`, without its comment."""
        if self.language not in ("sh", "console"):
            return
        for line in self.text.replace("\\\n", "").splitlines():
            if self.language == "sh" or line.startswith("$ "):
                bare = re.sub(r"(^|\s+)#( .*)?$", "", line.removeprefix("$ "))
                yield from filter(None, map(str.strip, bare.split(" && ")))

    def runs(self, command=""):
        quoted = tuple(re.findall(r"`([^`]+)`", self.excuse or ""))
        return self.excuse is None or (bool(quoted) and not command.startswith(quoted))


def blocks(page):
    text = page.read_text(encoding="utf-8")
    return [
        Block(page, text.count("\n", 0, found.start(2)) + 1, found[2], found[3], found[1])
        for found in _FENCE.finditer(text)
    ]


def prose(page):
    return _FENCE.sub("", page.read_text(encoding="utf-8"))


def files_of(name):
    return {each.file_name: each.text for each in blocks(ROOT / "docs" / name) if each.file_name}


def rara_arguments(command):
    """Those of the call of `rara` in a command, up to any pipe or redirection. None if it has none."""
    if inner := re.search(r"\$\((rara [^)]*)\)", command):
        command = inner[1]
    call = re.match(r"(?:docker compose exec \w+ |\.venv/bin/)?rara( .*|$)", command)
    if call is None:
        return None
    words = shlex.split(call[1])
    return words[: min((words.index(end) for end in ("|", ">") if end in words), default=None)]
