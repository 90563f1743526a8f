"""The dataset card: a page of Markdown that says what an export holds and how it was collected."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from airglyph.plain_text import printable
from airglyph_capture import formats
from airglyph_capture.text_formats import Scalar, scalar_extras
from airglyph_protocol.drawing import Drawing

CONDITIONS = {
    "pen": "Pen mode",
    "distance": "Distance from the board, in metres",
    "angle": "Angle of the model, in degrees clockwise",
    "hand": "Hand",
    "device": "Device",
    "client": "Client",
    "server": "Server",
}
"""The fields of a trial whose values the card counts."""

MAX_LISTED = 24
"""Values of one condition that the card lists."""

FIELDS = {
    "study": "The study's name",
    "trial": "Place in the participant's order, from 1",
    "attempt": "Attempt at the trial, from 1",
    "prompt": "What the participant was asked to draw",
    "angle": "Degrees clockwise from upright that the symbol was asked for; 0 once turned back",
    "turned_back": "The prompt's angle, by which this export turned the drawing anticlockwise",
    "pivot": "The point about which the strokes were turned",
    "pen": "`ray` (C1), `planar` (C2) or `mouse`",
    "distance": "Distance from the board that was asked for, in metres",
    "measured_distance": "Median distance from head to board, in metres",
    "hand": "The hand that drew",
    "device": "The headset",
    "client": "The client's version",
    "server": "The server's version",
    "time": "When the trial was stored, in UTC",
    "duration_ms": "From the first pen-down to the last pen-up",
    "area": "Left, top, right and bottom of where the ink belonged, in metres",
    "raw": "The strokes before filtering",
    "controller": "The controller's pose at each point, as measured",
    "head": "The head's pose at each point, as measured",
    "tracking_lost": "Indices of the strokes that a loss of tracking ended",
    "erasures": "How often the participant erased",
    "erased": "The strokes that were erased",
}

_DETAILS = ("description", "licence", "credit", "consent", "study", "excluded", "relabelled")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~#$]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+])")


class Tally:
    """Counts of the drawings of one file or folder, taken as they pass."""

    def __init__(self) -> None:
        self.drawings = self.screenshots = self.prompted = 0
        self.labels: Counter[str | None] = Counter()
        self.writers: Counter[str | None] = Counter()
        self.fields: set[str] = set()
        self.plain_fields: set[str] = set()
        self.conditions: defaultdict[str, Counter[Scalar]] = defaultdict(Counter)

    def counting(self, drawings: Iterable[Drawing]) -> Iterator[Drawing]:
        for drawing in drawings:
            self.drawings += 1
            self.screenshots += bool(drawing.image)
            self.prompted += drawing.extra.get("angle") is not None
            self.labels[drawing.label] += 1
            self.writers[drawing.writer] += 1
            if drawing.extra:
                self.fields.update(drawing.extra)
                self.plain_fields.update(scalars := scalar_extras(drawing))
                for key in scalars.keys() & CONDITIONS.keys():
                    self.conditions[key][scalars[key]] += 1
            yield drawing


def card_text(
    details: Mapping[str, Any],
    tallies: Mapping[str, Tally],
    names: Mapping[str, str],
    kind: formats.Format,
    *,
    upright: bool,
    images: bool,
    seed: int,
) -> str:
    """`tallies` and the `names` of the files are by split, which is "" where there are no splits."""
    import jinja2

    parts = tallies.values()
    kept = {
        key for part in parts for key in (part.fields if kind == formats.JSON_LINES else part.plain_fields)
    }
    if upright and any(angle for part in parts for angle in part.conditions["angle"]):
        kept = kept - {"area"} | {"turned_back"} | ({"pivot"} if kind == formats.JSON_LINES else set())
    conditions = {
        title: sum((part.conditions[key] for part in parts), Counter[Scalar]())
        for key, title in CONDITIONS.items()
    }
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True, finalize=_as_text
    )
    environment.filters |= {"paragraphs": _paragraphs, "fenced": _fenced}
    template = files("airglyph.curation").joinpath("export_card.md.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        details=dict.fromkeys(_DETAILS) | dict(details),
        tallies=tallies,
        names=names,
        format=kind.module,
        format_name=kind.name,
        layout=_Markdown(kind.layout),
        upright=upright,
        images=images,
        seed=str(seed),
        drawings=sum(part.drawings for part in parts),
        screenshots=sum(part.screenshots for part in parts),
        labels=_in_order(label for part in parts for label in part.labels),
        writers=_in_order(writer for part in parts for writer in part.writers),
        conditions={
            title: [(value, counts[value]) for value in _in_order(counts)]
            for title, counts in conditions.items()
            if 0 < len(counts) <= MAX_LISTED
        },
        is_study="study" in details or any("study" in part.fields for part in parts),
        fields={}
        if kind == formats.MATLAB
        else {key: _Markdown(FIELDS[key]) for key in FIELDS if key in kept},
        other_fields=[] if kind == formats.MATLAB else sorted(kept - FIELDS.keys()),
    )


class _Markdown(str):
    """Text that the template writes as it is. All else is escaped."""


def _in_order(values: Iterable[Any]) -> list[Any]:
    """Each once: numbers, then text, then None."""
    return sorted(set(values), key=lambda value: (value is None, isinstance(value, str), value))


def _as_text(value: Any) -> str:
    """Markdown that shows `value` as it is, within a line or a table's cell."""
    if isinstance(value, _Markdown):
        return value
    if isinstance(value, int | float):
        return f"{value:,}"
    text = printable("(none)" if value is None else str(value))
    return re.sub(r"^ | $", "&nbsp;", _MARKUP.sub(r"\\\g<0>", text))


def _paragraphs(text: Any) -> _Markdown:
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", str(text).strip()))
    return _Markdown("\n\n".join(_LIST_MARK.sub(r"\1\\\2", _as_text(paragraph)) for paragraph in paragraphs))


def _fenced(text: Any, language: str) -> _Markdown:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", str(text)))])
    return _Markdown("\n".join([fence + language, *str(text).strip().splitlines(), fence]))
