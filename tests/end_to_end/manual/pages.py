"""The manual's pages, and the samples and code spans in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[3].resolve()
FOLDERS = ("docs", "protocol", "data_capture", "python_server", "unity_client", "tests")
PAGES = sorted(
    page.relative_to(ROOT).as_posix()
    for page in (*ROOT.glob("*.md"), *(page for name in FOLDERS for page in (ROOT / name).rglob("*.md")))
)
DATA_LANGUAGES = ("json", "toml", "xml", "csv", "text")


@dataclass(frozen=True)
class Sample:
    """One shell command, or a whole block of any other language."""

    language: str
    text: str
    line: int
    prints: tuple[str, ...] = ()
    """Lines that the page promises: under a `$` prompt, or in a comment after a `print`."""

    @property
    def name(self):
        """Its first line, less any comment."""
        return self.text.splitlines()[0].split("  #")[0].strip()

    @property
    def words(self):
        return shlex.split(self.text, comments=True)


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def inline_tokens(page):
    return [child for token in tokens(page) for child in token.children or ()]


def code_spans(page):
    return [token.content for token in inline_tokens(page) if token.type == "code_inline"]


def samples(page, but=()):
    """Every block in order, `but` for those that begin so. One that names no language counts as shell."""
    for block in tokens(page):
        if block.type not in ("fence", "code_block") or block.content.startswith(tuple(but)):
            continue
        language, first = block.info or "sh", block.map[0] + 1 + (block.type == "fence")
        if language in ("sh", "console"):
            pattern = r"^\$ (.+)\n((?:[^$].*\n)*)" if language == "console" else r"^([^\s#](?:.*\\\n)*.*)()"
            for command in re.finditer(pattern, block.content, re.MULTILINE):
                line = first + block.content.count("\n", 0, command.start())
                yield Sample("sh", command[1].replace("\\\n", ""), line, tuple(command[2].splitlines()))
        else:
            yield Sample(
                language, block.content, first, tuple(re.findall(r"print\(.*\)  # (.*)", block.content))
            )
