"""Which strokes belong together, when several symbols are drawn with no button between them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

import numpy as np

from airglyph.classroom.grouping_costs import TAP, Run, attached, best_score, doubt, symbol_runs, wire_runs
from airglyph.classroom.grouping_layout import Layout, Values, gap_between, reach_beyond, size_of
from airglyph.classroom.grouping_search import cheapest_cut
from airglyph.classroom.wires import is_wire
from airglyph.ink.strays import stray_dots
from airglyph_protocol.candidates import Recognition
from airglyph_protocol.drawing import Stroke

Reader = Callable[[tuple[int, ...]], Recognition]

FINISHED_AFTER_MS = 2000
"""With the pen up for this long, the writer has finished the newest symbol."""

MOST_OPEN = 32
"""Strokes that stay open to regrouping."""

AROUND = 40
"""Earlier strokes and lines that are worth passing as `around`."""

_OPEN_GROUPS = 3  # wires aside
_AT_ONCE = MOST_OPEN + 16
_SURE_SCORE, _SURE_LEAD = 0.9, 0.5  # the best candidate's score, and the cost by which every rival cut loses
_LATE_REACH, _LATE_WIRE_REACH = 0.6, 0.15  # how far a late addition may stick out, in sizes of its symbol
_LATE_SCORE = 0.8  # of the symbol's score, that it must keep with the addition
_LABELLED = 2.0  # ink beside a symbol this many times its size is a label, and no fellow letter
_LETTER_GAP = 0.28  # between the letters of a word, in sizes of the larger


class Kind(StrEnum):
    """What a group of strokes is."""

    SYMBOL = "symbol"
    WIRE = "wire"
    """One stroke, which `is_wire`."""
    INK = "ink"


@dataclass(frozen=True)
class Group:
    """Strokes that belong together, as ascending indices.

    A `sure` group may be replaced unasked, once the writer has finished with it.
    """

    strokes: tuple[int, ...]
    kind: Kind
    sure: bool = False

    def shifted(self, by: int) -> "Group":
        return replace(self, strokes=tuple(index + by for index in self.strokes))


def group_strokes(
    strokes: Sequence[Stroke], read: Reader, wires: bool, around: Sequence[Stroke] = ()
) -> list[Group]:
    """Put each stroke in exactly one group, and order the groups by their first strokes.

    Strokes are `x, y, t_ms` in metres, in drawing order; times may be missing or wrong. `read` recognises
    the strokes with the given indices, and gives no candidates for unreadable ink. `wires` says whether
    the library's symbols are joined by wires. `around` is other ink on the board, where wires may end.
    """
    groups: list[Group] = []
    for end in range(_AT_ONCE, len(strokes) + _AT_ONCE, _AT_ONCE - MOST_OPEN):
        groups = regroup(strokes[:end], groups, read, wires, around)
        if end >= len(strokes):
            break
    return groups


def regroup(
    strokes: Sequence[Stroke],
    groups: Sequence[Group],
    read: Reader,
    wires: bool,
    around: Sequence[Stroke] = (),
) -> list[Group]:
    """The groups once a few more strokes have followed those in `groups`. Only the open ones change."""
    start = still_open(groups)

    @cache
    def read_open(indices: tuple[int, ...]) -> Recognition:
        return read(tuple(index + start for index in indices))

    context = [*around, *strokes[max(0, start - AROUND) : start]]
    found = _Grouping(strokes[start:], read_open, wires, context).groups()
    return [group for group in groups if group.strokes[0] < start] + [group.shifted(start) for group in found]


def still_open(groups: Sequence[Group]) -> int:
    """The index from which a new stroke could still change the grouping. No group lies on both sides."""
    count = sum(len(group.strokes) for group in groups)
    start, kept, seen = count, 0, 0
    for group in reversed(groups):
        kept += len(group.strokes)
        seen += group.kind != Kind.WIRE
        if kept > MOST_OPEN:
            break
        if kept == count - group.strokes[0]:
            start = group.strokes[0]
            if seen >= _OPEN_GROUPS:
                break
    return start


class _Grouping:
    def __init__(
        self, strokes: Sequence[Stroke], read: Reader, wires: bool, around: Sequence[Stroke]
    ) -> None:
        self._strokes, self._read, self._wires = strokes, read, wires
        self._layout = _without_slips(Layout.of(strokes))
        self._rows = {number: row for row, number in enumerate(self._layout.numbers)}
        self._around = self._layout.ink_near(around if wires else ())

    def groups(self) -> list[Group]:
        groups = self._with_words(self._with_late_strokes(list(self._cut()))) if self._rows else []
        groups += [
            Group((index,), Kind.INK) for index in range(len(self._strokes)) if index not in self._rows
        ]
        return sorted(groups, key=lambda group: group.strokes)

    def _cut(self) -> Iterator[Group]:
        layout = self._layout
        lines = layout.lines & self._wires

        def indices(run: Run) -> tuple[int, ...]:
            return tuple(layout.numbers[run.start : run.stop])

        runs = symbol_runs(layout, lines) + wire_runs(layout, lines, self._around)
        cut = cheapest_cut(runs, len(lines), lambda run: doubt(self._read(indices(run)), len(indices(run))))
        for run, lead in cut:
            rows, clear = range(run.start, run.stop), lead >= _SURE_LEAD
            alone = len(rows) == 1
            # Lines side by side, like a gate's inputs, crowd each other, and are cut as one run.
            if self._wires and (alone or lines[rows].all()):
                joined = attached(layout, rows, self._around)
                if (joined or alone) and all(is_wire(layout.cleaned[row]) for row in rows):
                    sure = clear and joined and alone
                    yield from (Group((index,), Kind.WIRE, sure) for index in indices(run))
                    continue
            yield self._symbol_or_ink(indices(run), clear and not run.wire)

    def _symbol_or_ink(self, indices: tuple[int, ...], clear: bool) -> Group:
        recognition = self._read(indices)
        if recognition.unknown or not recognition.candidates:
            return Group(indices, Kind.INK)
        return Group(indices, Kind.SYMBOL, clear and best_score(recognition) >= _SURE_SCORE)

    def _with_late_strokes(self, groups: list[Group]) -> list[Group]:
        """Give a bubble, a dot or a bar that was added after other ink to the symbol that it lies on."""
        kept: list[Group] = []
        for group in groups:
            for place, earlier in enumerate(kept[:-1]):
                if whole := self._completed(earlier, group):
                    kept[place] = whole
                    break
            else:
                kept.append(group)
        return kept

    def _completed(self, earlier: Group, late: Group) -> Group | None:
        box = self._bounds(earlier)
        limit = _LATE_WIRE_REACH if late.kind == Kind.WIRE else _LATE_REACH
        if earlier.kind == Kind.WIRE or reach_beyond(*box, *self._bounds(late)) > limit * size_of(*box):
            return None
        whole = self._symbol_or_ink(earlier.strokes + late.strokes, clear=False)
        before, after = (best_score(self._read(group.strokes)) for group in (earlier, whole))
        return whole if whole.kind == Kind.SYMBOL and after >= _LATE_SCORE * before else None

    def _with_words(self, groups: list[Group]) -> list[Group]:
        """Close-set pieces that are mostly no symbols are one piece of ink, whatever the rest resemble."""
        chains: list[list[Group]] = []
        for group in groups:
            if chains and self._close_set(chains[-1][-1], group):
                chains[-1].append(group)
            else:
                chains.append([group])
        merged = []
        for chain in chains:
            if self._is_word(chain):
                merged.append(Group(tuple(sorted(i for group in chain for i in group.strokes)), Kind.INK))
            else:
                merged.extend(chain)
        return merged

    def _is_word(self, chain: list[Group]) -> bool:
        """Symbols that wires join seldom stand close, so three that do must mostly be beyond doubt."""
        if self._wires and len(chain) > 2:
            return 2 * sum(map(self._is_plain, chain)) <= len(chain)
        unknown = sum(group.kind == Kind.INK for group in chain)
        return unknown > 1 and 2 * unknown >= len(chain)

    def _is_plain(self, group: Group) -> bool:
        return group.kind == Kind.SYMBOL and best_score(self._read(group.strokes)) >= _SURE_SCORE

    def _close_set(self, first: Group, second: Group) -> bool:
        one, other = self._bounds(first), self._bounds(second)
        sizes = float(size_of(*one)), float(size_of(*other))
        for group, size in zip((first, second), sizes, strict=True):
            if group.kind == Kind.WIRE and self._ends_on_ink(group):
                return False
            if group.kind == Kind.SYMBOL and size > _LABELLED * min(sizes) and self._is_plain(group):
                return False
        return bool(gap_between(*one, *other) < _LETTER_GAP * max(sizes))

    def _ends_on_ink(self, wire: Group) -> bool:
        row = self._rows[wire.strokes[0]]
        return attached(self._layout, range(row, row + 1), self._around)

    def _bounds(self, group: Group) -> tuple[Values, Values]:
        rows = [self._rows[index] for index in group.strokes]
        return self._layout.low[rows].min(axis=0), self._layout.high[rows].max(axis=0)


def _without_slips(layout: Layout) -> Layout:
    """Leave out each tap that lies far from the strokes before and after it, which it would part."""
    taps = layout.sizes < TAP
    kept = np.ones_like(taps)
    for row in np.flatnonzero(taps[1:-1] & ~taps[:-2] & ~taps[2:]):
        kept[row + 1] = not stray_dots(layout.low[row : row + 3], layout.high[row : row + 3])[1]
    return layout.only(kept)
