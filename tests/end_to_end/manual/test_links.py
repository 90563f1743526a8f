import re
from collections import Counter
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from tests.end_to_end.manual.pages import PAGES, ROOT, inline_tokens, tokens


def links(page):
    targets = (child.attrGet("href") or child.attrGet("src") for child in inline_tokens(page))
    return [target for target in targets if target and not urlsplit(target).scheme]


def anchors(page):
    """As GitHub names headings: lower case, no punctuation, and a number after each repeat."""
    seen = Counter()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(child.content for child in heading.children)
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def target_of(page, link):
    path = unquote(urlsplit(link).path)
    return (page.parent / path).resolve() if path else page


def broken_links(page):
    for link in links(page):
        target, anchor = target_of(page, link), unquote(urlsplit(link).fragment)
        if not target.exists() or (anchor and target.suffix == ".md" and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_heading(page):
    assert list(broken_links(ROOT / page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `A`, b\n# A b\n[1](#a-b) [2](page.md#a-b-1) [3](#a-b-2) ![4](gone.png) `[5](code)`")
    assert list(broken_links(page)) == ["#a-b-2", "gone.png"]


def test_the_readme_leads_to_every_page_of_the_manual():
    readme = ROOT / "README.md"
    assert set(ROOT.glob("docs/**/*.md")) - {target_of(readme, link) for link in links(readme)} == set()


def test_every_picture_is_shown_on_some_page():
    shown = {target_of(ROOT / page, link) for page in PAGES for link in links(page)}
    assert set((ROOT / "docs" / "images").iterdir()) - shown == set()
