"""An SVG file as a tree of elements, with its style sheets applied."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from airglyph_protocol.errors import InputError

MAX_ELEMENTS = 10_000
"""Elements in one SVG, counting each copy that `use` makes."""

MAX_DEPTH = 100
"""Levels of nesting, through groups and `use`."""

_MAX_ENTITY_CHARACTERS = 8_000_000
_MAX_STYLE_STEPS = 1_000_000
_SVG = "{http://www.w3.org/2000/svg}"
_ENTITIES = "it declares XML entities that nest, repeat hugely or name other files; save it as plain SVG"
_COMPOUND = re.compile(r"(?:\*|[\w-]+)?(?:[.#][\w-]+)*")


class _Rule(NamedTuple):
    """`compounds` holds what the element must be, such as `{"path", ".wire"}`, after its ancestors'."""

    rank: tuple[int, ...]
    compounds: list[frozenset[str]]
    declarations: dict[str, str]


class _Parser(DefusedXMLParser):
    """Takes entities that stand for plain text, which is how Illustrator names namespaces and styles."""

    def __init__(self, references: int) -> None:
        super().__init__(target=TreeBuilder())
        self.parser.specified_attributes = True
        self._longest = _MAX_ENTITY_CHARACTERS // max(references, 1)

    def defused_entity_decl(self, name: str, is_parameter_entity: bool, value: str | None, *_: Any) -> None:
        if is_parameter_entity or value is None or len(value) > self._longest or {*"&<"} & {*value}:
            raise InputError(_ENTITIES)


def parse(content: bytes) -> Element:
    """The root. SVG tags lose their namespace, and each CSS property becomes an attribute."""
    parser = _Parser(content.count(b"&"))
    try:
        parser.feed(content)
        root: Element = parser.close()
    except (DefusedXmlException, InputError):
        raise InputError(_ENTITIES) from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"it is not well-formed XML: {error}") from None
    for count, element in enumerate(root.iter(), 1):
        check_size(count, 0)
        element.tag = element.tag.removeprefix(_SVG)
    if root.tag != "svg":
        raise InputError("it is XML but not SVG")
    _cascade(root)
    return root


def check_size(elements: int, depth: int) -> None:
    """Raises `InputError` past `MAX_ELEMENTS` or `MAX_DEPTH`."""
    if elements > MAX_ELEMENTS:
        raise InputError(f"with its copies it has over {MAX_ELEMENTS:,} elements", "too_large")
    if depth > MAX_DEPTH:
        raise InputError(f"it nests over {MAX_DEPTH} levels deep, or a `use` refers to itself", "too_large")


def _cascade(root: Element) -> None:
    rules: dict[str, list[_Rule]] = defaultdict(list)
    for rule in _rules("".join(sheet.text or "" for sheet in root.iter("style"))):
        rules[min(rule.compounds[-1], default="*")].append(rule)
    waiting: list[tuple[Element, tuple[set[str], ...]]] = [(root, ())]
    steps = 0
    while waiting:
        element, ancestors = waiting.pop()
        check_size(0, len(ancestors))
        names = {element.tag, f"#{element.get('id')}", *(f".{c}" for c in element.get("class", "").split())}
        likely = [rule for name in (*names, "*") for rule in rules.get(name, ())]
        steps += sum(len(rule.compounds) + len(rule.declarations) for rule in likely)
        if steps > _MAX_STYLE_STEPS:
            raise InputError("its style sheet is too large to apply", "too_large")
        inline = _declarations(element.attrib.pop("style", ""))
        for rule in sorted(likely, key=lambda rule: rule.rank):
            above = iter(ancestors)
            if rule.compounds[-1] <= names and all(any(c <= a for a in above) for c in rule.compounds[:-1]):
                element.attrib.update(rule.declarations)
        element.attrib.update(inline)
        waiting += [(child, (*ancestors, names)) for child in element]


def _rules(sheet: str) -> Iterator[_Rule]:
    """Selectors of tags, classes, ids and descendants. Rules inside `@media` and the like are left out."""
    depth, selectors, before = 0, "", ""
    for order, token in enumerate(re.split(r"([{}])", re.sub(r"(?s)/\*.*?(?:\*/|\Z)", "", sheet))):
        if token == "{" and depth == 0:
            selectors = before.rpartition(";")[2]
        elif token == "}" and depth == 1:
            declarations = _declarations(before)
            for selector in selectors.split(","):
                words = selector.replace(">", " ").split()
                if words and all(map(_COMPOUND.fullmatch, words)):
                    rank = selector.count("#"), selector.count("."), sum(w[0].isalpha() for w in words), order
                    yield _Rule(rank, [frozenset(re.findall(r"[.#]?[\w-]+", w)) for w in words], declarations)
        depth, before = max(0, depth + (token == "{") - (token == "}")), token


def _declarations(block: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in block.split(";"))
    return {key.strip().lower(): value.replace("!important", "").strip() for key, _, value in pairs if value}
