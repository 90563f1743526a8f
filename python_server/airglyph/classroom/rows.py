"""Rows of waiting symbols, level or at a slant, which are split and read as lines.

A row's slant is kept with the best candidate of each of its groups. Boxes alone tell level rows and
columns, so finding those costs no recognition.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec.structs import replace

from airglyph.classroom.desk import Desk, PendingGroup
from airglyph.classroom.grouping import Group, Kind, Reader, group_strokes
from airglyph.classroom.grouping_costs import best_score, doubt
from airglyph.classroom.line_reading import SMALL, LineLayout
from airglyph.classroom.right_of_way import GiveWay
from airglyph.ink.geometry import bounds
from airglyph.recognizers.context import MAX_SLANT, Direction, mostly_turn
from airglyph_capture.boards import Box
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

_LONGEST = 40  # groups and loose strokes in one row
_APART, _BACK = 1.5, 0.7  # in sizes of a symbol: a row ends at a wider space, or a longer step to the left
_CROOKED = 0.8  # no symbol of a row lies farther from its line
_LEVEL, _ERRORS = 6, 2  # a row is level within this many degrees, or this many standard errors
_STRAY = 0.4  # a dot that is farther than this to the side of all other ink is no part of a line
_STEADY = 4  # degrees by which a row's direction may drift before it is read again
_HEARD = 7  # the newest symbols of a row settle its slant
_TRIES = 4  # about how many angles each of them is recognised at
_SETTLED = 4  # symbols after which a staircase is not questioned again
_SURE, _SURE_LEAD = 0.95, 0.5  # a sure symbol's score, and the cost by which every rival split loses


class _Part(NamedTuple):
    """A group, or a loose stroke."""

    items: tuple[int, ...]
    box: Box
    group: PendingGroup | None = None

    @property
    def size(self) -> float:
        left, top, right, bottom = self.box
        return max(right - left, bottom - top)

    @property
    def slant(self) -> float:
        return self.group.best.slant if self.group and self.group.best else 0.0

    def gap_to(self, other: "_Part") -> float:
        (left, top, right, bottom), box = self.box, other.box
        return max(left - box[2], top - box[3], box[0] - right, box[1] - bottom)

    def lies_under(self, others: Sequence["_Part"]) -> bool:
        """Whether it is below them all, and no step to the right."""
        _, _, right, bottom = np.max([other.box for other in others], axis=0)
        return bool(self.box[1] > bottom and self.box[0] + self.box[2] < 2 * right)


@dataclass
class Rows:
    """By item: its slant in degrees clockwise, and the first item of its line if that is to be split anew.

    An item that is left out is upright.
    """

    slants: dict[int, float] = field(default_factory=dict)
    numbers: dict[int, int] = field(default_factory=dict)

    def group(
        self,
        items: Sequence[int],
        strokes: Sequence[Stroke],
        read: Reader,
        wires: bool,
        around: Sequence[Stroke],
    ) -> list[Group]:
        """`group_strokes` for the strokes of these items, except that a row is split as a line.

        Groups that are all sure and read better stand, since a line would part a wide symbol of many strokes.
        """
        groups: list[Group] = []
        for number, run in groupby(range(len(items)), lambda index: self.numbers.get(items[index])):
            start, *rest = run
            own, read_own = strokes[start : start + 1 + len(rest)], _counting_from(start, read)
            found = group_strokes(own, read_own, wires, around)
            if number is not None:
                line = _line_groups(own, self.slants.get(items[start], 0.0), read_own)
                sure = all(group.sure for group in found)
                if not sure or _worst_score(found, read_own) <= _worst_score(line, read_own):
                    found = line
            groups += [group.shifted(start) for group in found]
        return groups


def find_rows(
    recognizer: "Recognizer", desk: Desk, ink: Mapping[int, Stroke], give_way: GiveWay
) -> tuple[Desk, Rows]:
    """The slant of each row that has a loose stroke, and the desk with its lines open to regrouping."""
    if recognizer.has_terminals or mostly_turn(recognizer):
        return desk, Rows()
    rows = Rows({item: g.best.slant for g in desk.groups if g.best and g.best.slant for item in g.items})
    if not desk.loose:
        return desk, rows
    groups = {g.number: replace(g, open=False) if g.number in rows.slants else g for g in desk.groups}
    parts = [_Part(g.items, g.box, g) for g in desk.groups if all(item in ink for item in g.items)]
    parts += [_Part((item,), tuple(np.concatenate(bounds([ink[item]])).tolist())) for item in desk.loose]
    for row in _rows(sorted(parts, key=lambda part: part.items)):
        if all(part.group for part in row):
            if not any(part.slant for part in row):
                rows.numbers |= _numbered(_upright_lines(row, ink))
            continue
        slant = _slant_of(recognizer, row, ink, give_way)
        rows.numbers |= _numbered([row] if slant else _upright_lines(row, ink))
        for part in row:
            if not (part.slant or part.items[0] in rows.numbers):
                continue
            rows.slants |= dict.fromkeys(part.items, slant)
            if part.group:
                groups[part.group.number] = replace(part.group, open=not part.group.merged, library=None)
    return desk.with_groups(groups.values(), desk.loose), rows


def _numbered(lines: Iterable[Sequence[_Part]]) -> dict[int, int]:
    return {item: line[0].items[0] for line in lines for part in line for item in part.items}


def _counting_from(start: int, read: Reader) -> Reader:
    return lambda indices: read(tuple(index + start for index in indices))


def _line_groups(strokes: Sequence[Stroke], slant: float, read: Reader) -> list[Group]:
    groups = []
    for piece, lead in sorted(LineLayout(strokes).cut(slant, lambda piece: doubt(read(piece), len(piece)))):
        recognition = read(piece)
        kind = Kind.INK if recognition.unknown else Kind.SYMBOL
        sure = kind == Kind.SYMBOL and best_score(recognition) >= _SURE and lead >= _SURE_LEAD
        groups.append(Group(piece, kind, sure))
    return groups


def _worst_score(groups: Sequence[Group], read: Reader) -> float:
    return min(best_score(read(group.strokes)) if group.kind == Kind.SYMBOL else 0.0 for group in groups)


def _rows(parts: Sequence[_Part]) -> Iterator[list[_Part]]:
    """Parts in drawing order, cut wherever the writer moved on to another place."""
    row: list[_Part] = []
    for part in parts:
        if row and (len(row) == _LONGEST or not _carries_on(row, part)):
            yield row
            row = []
        row.append(part)
    yield row


def _carries_on(row: Sequence[_Part], part: _Part) -> bool:
    """Whether it comes next, or is a dot or a bar that was added to an earlier symbol."""
    size = max(each.size for each in (*row[-3:], part))
    end = max(row, key=lambda each: each.box[2])
    if part.gap_to(end) < _APART * size and part.box[2] > end.box[2] - _BACK * size:
        return True
    last = row[-1]  # not the end, if a short row has begun under another
    if part.box[2] > last.box[2] and part.gap_to(last) < _BACK * size:
        return True
    return min(map(part.gap_to, row)) < (size / 2 if part.size < SMALL * size else -part.size / 4)


def _slant_of(
    recognizer: "Recognizer", row: Sequence[_Part], ink: Mapping[int, Stroke], give_way: GiveWay
) -> float:
    """Where the ink says nothing, the slant that the row had."""
    known = next((part.slant for part in row if part.slant), 0.0)
    if not known and _is_upright(row):
        return 0.0
    try:
        symbols = _symbols(row, ink, known or None)
        direction = Direction.of(symbols)
        if direction is None or direction.scatter > _CROOKED:
            return known
        if abs(direction.angle - known) <= _STEADY or not (known or _slopes(direction)):
            return known
        heard = [Drawing(symbol) for symbol in symbols[-_HEARD:]]
        give_way(_TRIES * len(heard))
        angle = recognizer.recognize_run(heard, 1).angle
    except InputError:  # each group's own recognition says why
        return known
    return known if abs(angle - known) <= _STEADY else angle


def _upright_lines(row: Sequence[_Part], ink: Mapping[int, Stroke]) -> Iterator[list[_Part]]:
    """Symbols side by side, in the end of an upright row that is open or that a loose stroke goes back to."""
    left = min((part.box[0] for part in row if not part.group), default=np.inf)
    lines: list[list[_Part]] = []
    for part in dropwhile(lambda part: part.group and not part.group.open and part.box[2] < left, row):
        if _is_stray(part, row):
            continue
        if not lines or part.lies_under(lines[-1]):
            lines.append([])
        lines[-1].append(part)
    return (line for line in lines if _is_side_by_side(line, ink))


def _is_stray(part: _Part, row: Sequence[_Part]) -> bool:
    size = max(each.size for each in row)
    beside = (max(part.box[0] - each.box[2], each.box[0] - part.box[2]) for each in row if each is not part)
    return part.size < SMALL * size and all(space > _STRAY * size for space in beside)


def _is_side_by_side(parts: Sequence[_Part], ink: Mapping[int, Stroke]) -> bool:
    try:
        direction = Direction.of(_symbols(parts, ink, 0.0)) if len(parts) > 1 else None
    except InputError:
        return False
    return direction is not None and abs(direction.angle) <= MAX_SLANT and direction.scatter <= _CROOKED


def _symbols(
    parts: Sequence[_Part], ink: Mapping[int, Stroke], slant: float | None
) -> list[tuple[Stroke, ...]]:
    """Split by place alone. With no `slant`, symbols are taken to follow their line."""
    strokes = [ink[item] for part in parts for item in part.items]
    layout = LineLayout(strokes)
    pieces = layout.split(layout.slant if slant is None else slant)
    return [tuple(strokes[index] for index in piece) for piece in pieces]


def _is_upright(row: Sequence[_Part]) -> bool:
    """Whether boxes show a level row or a column, or a staircase that has been read as one already."""
    if len(row) == 1:
        return True
    read = [part for part in row if part.group]
    if len(read) >= _SETTLED and (before := _direction(read)) and _slopes(before):
        return True
    direction = _direction(row)
    return direction is not None and not _slopes(direction)


def _direction(parts: Sequence[_Part]) -> Direction | None:
    return Direction.of([[np.reshape(part.box, (2, 2))] for part in parts])


def _slopes(direction: Direction) -> bool:
    return max(_LEVEL, _ERRORS * direction.error) < abs(direction.angle) <= MAX_SLANT
