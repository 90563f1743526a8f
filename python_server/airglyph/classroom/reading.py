"""Bringing a writer's groups and candidates up to date with their ink."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from msgspec.structs import replace

from airglyph.classroom.desk import Desk, PendingGroup
from airglyph.classroom.grouping import AROUND, Kind, still_open
from airglyph.classroom.offer import MAX_PAGES, WIRE, WIRE_TITLE, Offer, make_offer
from airglyph.classroom.right_of_way import GiveWay
from airglyph.classroom.rows import Rows, find_rows
from airglyph.classroom.wire_shape import shape_of
from airglyph.ink.geometry import bounds
from airglyph.recognizers.context import recognize_at
from airglyph_capture.boards import Box, StoredBoard
from airglyph_protocol.candidates import CANDIDATE_COUNT, Recognition
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

QUICK_POINTS = 1_700
"""Pending ink of more points is read on a worker."""

_QUICK_STROKES = 16  # to be grouped
_QUICK_AROUND = 20_000  # points

MAX_REMEMBERED = 64
"""Sets of pending strokes whose recognition one session keeps."""

_UNKNOWN_GAP_MS = 1_000
"""Stands for the pause before a stroke whose clock has begun again. It neither joins nor parts strokes."""

Remembered: TypeAlias = dict[tuple[int, ...], Recognition | str]
"""By items: their recognition, or why there is none. The most recently used come last."""


class Aim(NamedTuple):
    """What is wanted besides groups.

    `show` asks for an offer. `auto` asks which groups to replace: the sure ones that no stroke can join, or
    once the writer has `finished` all sure ones. `paused` says that no request asked for this.
    `image` is recognised for the offer, `with_strokes` or not.
    """

    show: bool = False
    auto: bool = False
    finished: bool = False
    paused: bool = False
    image: bytes | None = None
    with_strokes: bool = True


class Read(NamedTuple):
    """What `basis` becomes. The offer is for the group that is on show once those `due` are replaced."""

    basis: Desk
    aim: Aim
    desk: Desk
    due: Sequence[PendingGroup] = ()


@dataclass
class Reading:
    """A desk with the ink that it takes to read it. Any thread may use it."""

    desk: Desk
    aim: Aim
    library: str
    ink: Mapping[int, Stroke]
    around: Sequence[Stroke]

    @classmethod
    def of(cls, stored: StoredBoard, writer: str, desk: Desk, aim: Aim, library: str) -> "Reading":
        shown = (desk.shown, desk.newest) if aim.show else ()
        groups = [
            group
            for group in desk.groups
            if (group.open and desk.loose)
            or group.library != library
            or group in shown
            or (aim.auto and aim.show)
        ]
        items = [*desk.loose, *(item for group in groups for item in group.items)]
        regrouping = {*desk.loose, *(item for group in desk.groups if group.open for item in group.items)}
        recent = stored.newest_of(writer, AROUND + len(regrouping)) if desk.loose else []
        earlier = [item for item in recent if item not in regrouping][-AROUND:]
        around = stored.ink(earlier)
        ink = dict(zip([*earlier, *items], [*around, *stored.ink(items)], strict=True))
        return cls(desk, aim, library, ink, around)

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.aim.image or b"") + sum(stroke.nbytes for stroke in self.ink.values())

    @property
    def small(self) -> bool:
        """Whether each of its recognitions is quick, and so is all else that it does."""
        own = [self.ink[item] for item in self.desk.items if item in self.ink]
        return (
            self.aim.image is None
            and not (self.desk.loose and len(own) > _QUICK_STROKES)
            and sum(map(len, own)) <= QUICK_POINTS
            and sum(map(len, self.around)) <= _QUICK_AROUND
        )

    def run(self, recognizer: "Recognizer", remembered: Remembered, give_way: GiveWay) -> Read:
        """`remembered` is what this recogniser has said before. It grows even if `give_way` raises."""
        desk, rows = find_rows(recognizer, self.desk, self.ink, give_way)
        reader = _Reader(recognizer, self.library, self.ink, remembered, rows, give_way)
        desk = reader.regrouped(desk, self.around) if desk.loose else desk
        due = [g for g in desk.groups if self.aim.auto and g.sure and (self.aim.finished or not g.open)]
        shown = desk.with_groups(g for g in desk.groups if g not in due).shown if self.aim.show else None
        groups, offer = [], desk.offer
        for group in desk.groups:
            if group is shown:
                group, offer = reader.offered(group, self.aim)
            groups.append(group if group.library == self.library else reader.judged(group))
        pending = set(desk.items)
        kept = [items for items in remembered if pending.issuperset(items)][-MAX_REMEMBERED:]
        for items in remembered.keys() - kept:
            del remembered[items]
        return Read(self.desk, self.aim, replace(desk.with_groups(groups), offer=offer), due)

    def failed(self, note: str) -> Read:
        """What stands for the outcome if `run` raises: the ink is still there to keep or erase."""
        groups = [replace(group, library=self.library) for group in self.desk.groups]
        if loose := self.desk.loose:
            box = _box([self.ink[item] for item in loose])
            groups.append(PendingGroup(loose, box, Kind.INK, open=False, library=self.library))
        offer = Offer(note=note) if self.aim.show else None
        return Read(self.desk, self.aim, replace(self.desk.with_groups(groups), offer=offer))


@dataclass
class _Reader:
    recognizer: "Recognizer"
    library: str
    ink: Mapping[int, Stroke]
    remembered: Remembered
    rows: Rows
    give_way: GiveWay

    def regrouped(self, desk: Desk, around: Sequence[Stroke]) -> Desk:
        items = sorted([*desk.loose, *(i for group in desk.groups if group.open for i in group.items)])
        strokes = list(_on_one_clock([self.ink[item] for item in items]))
        found = self.rows.group(
            items,
            strokes,
            lambda indices: _or_nothing(self._recognition(tuple(items[index] for index in sorted(indices)))),
            self.recognizer.has_terminals,
            around=[line for ink in around for line in _lines(ink)],
        )
        first_open = still_open(found)
        unsure = {group.items for group in desk.groups if not group.sure and group.open}
        groups = [group for group in desk.groups if not group.open]
        for each in found:
            own = tuple(items[index] for index in each.strokes)
            box, sure = _box([strokes[index] for index in each.strokes]), each.sure and own not in unsure
            group = PendingGroup(own, box, each.kind, open=each.strokes[0] >= first_open, sure=sure)
            groups.append(self._titled(group, None if each.kind == Kind.WIRE else self._recognition(own)))
        return desk.with_groups(groups)

    def judged(self, group: PendingGroup, recognition: Recognition | str | None = None) -> PendingGroup:
        """For a group that was not found by grouping, or was found with another library."""
        ink = [self.ink[item] for item in group.items]
        if group.kind != Kind.SYMBOL and self.recognizer.has_terminals and shape_of(ink):
            return self._titled(replace(group, kind=Kind.WIRE, sure=False), None)
        recognition = recognition or self._recognition(group.items)
        kind = Kind.INK if _or_nothing(recognition).unknown else Kind.SYMBOL
        return self._titled(replace(group, kind=kind, sure=False), recognition)

    def offered(self, group: PendingGroup, aim: Aim) -> tuple[PendingGroup, Offer]:
        ink = [self.ink[item] for item in group.items]
        if aim.image is None:
            recognition = self._recognition(group.items)
        else:
            slant = self.rows.slants.get(group.number, 0.0) * aim.with_strokes
            recognition = self._recognize(Drawing(tuple(ink) if aim.with_strokes else (), aim.image), slant)
        if group.library != self.library or aim.image is not None:
            group = self.judged(group, recognition)
        elif group.kind != Kind.WIRE:
            group = self._titled(group, recognition)
        wire = group.kind == Kind.WIRE and shape_of(ink) is not None
        if isinstance(recognition, str) and not wire:
            return group, Offer(note=recognition)
        return group, make_offer(self.recognizer, _or_nothing(recognition), ink, wire)

    def _titled(self, group: PendingGroup, recognition: Recognition | str | None) -> PendingGroup:
        if recognition is None:
            return replace(group, library=self.library, best=WIRE, title=WIRE_TITLE)
        best = next(iter(_or_nothing(recognition).candidates), None)
        symbol = self.recognizer.symbol(best.label) if best else None
        return replace(group, library=self.library, best=best, title=symbol.title if symbol else None)

    def _recognition(self, items: tuple[int, ...]) -> Recognition | str:
        known, slant = self.remembered.pop(items, None), self.rows.slants.get(items[0], 0.0)
        if not known or any(best.slant != slant for best in _or_nothing(known).candidates[:1]):
            known = self._recognize(Drawing(tuple(self.ink[item] for item in items)), slant)
        self.remembered[items] = known
        return known

    def _recognize(self, drawing: Drawing, slant: float) -> Recognition | str:
        self.give_way(1)
        try:
            return recognize_at(self.recognizer, drawing, slant, MAX_PAGES * CANDIDATE_COUNT)
        except InputError as error:
            return str(error)


def _or_nothing(recognition: Recognition | str) -> Recognition:
    return Recognition([], unknown=True) if isinstance(recognition, str) else recognition


def _lines(ink: Stroke) -> list[Stroke]:
    """The lines of a `Shape.ink`."""
    gaps = [-1, *np.isnan(ink[:, 0]).nonzero()[0].tolist(), len(ink)]
    return [ink[before + 1 : after, :2] for before, after in pairwise(gaps)]


def _box(strokes: Sequence[Stroke]) -> Box:
    (left, top), (right, bottom) = (corner.tolist() for corner in bounds(strokes))
    return left, top, right, bottom


def _on_one_clock(strokes: Sequence[Stroke]) -> Iterator[Stroke]:
    """Times count from each client's start, so they begin again after a restart. These never go back."""
    shift, end = 0.0, -np.inf
    for stroke in strokes:
        times = stroke[np.isfinite(stroke[:, 2]), 2]
        if len(times):
            if times[0] + shift < end:
                shift = end + _UNKNOWN_GAP_MS - times[0]
            end = times[-1] + shift
        yield stroke + np.array([0, 0, shift])
