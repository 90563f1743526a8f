"""What a stored dataset holds, in counts and lists."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from airglyph.plain_text import counted
from airglyph_capture.datasets import Count, Dataset, Entry, Role


class Selection(NamedTuple):
    """The drawings of one label, one writer, or both. None takes any."""

    label: str | None = None
    writer: str | None = None

    def takes(self, item: Entry | Count) -> bool:
        writer = item.drawing.writer if isinstance(item, Entry) else item.writer
        return self.label in (None, item.label) and self.writer in (None, writer)


EVERYTHING = Selection()


@dataclass
class Summary:
    """All but `left_out` count the drawings in use. A missing label or writer is ""."""

    name: str
    drawings: int = 0
    relabelled: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    writers: Counter[str] = field(default_factory=Counter)

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def headline(self) -> str:
        sizes = {"drawing": self.drawings, "label": _named(self.labels), "writer": _named(self.writers)}
        return f"{self.name}: " + ", ".join(counted(n, noun) for noun, n in sizes.items())

    def lines(self, shown: Callable[[str], str]) -> Iterator[str]:
        """`shown` makes a label or writer safe to print."""
        yield self.headline()
        if self.relabelled:
            yield f"Relabelled: {self.relabelled:,}"
        if self.left_out:
            yield "Stored but left out: " + ", ".join(f"{n:,} {why}" for why, n in self.left_out.items())
        for heading, counts in (("Label", self.labels), ("Writer", self.writers)):
            if counts:
                yield f"\nDrawings  {heading}"
                yield from (f"{n:8,}  {shown(name) or '(none)'}" for name, n in sorted(counts.items()))


class Listed(NamedTuple):
    """A line about one entry."""

    number: int
    label: str | None
    stored_label: str | None
    writer: str | None
    role: Role
    excluded: str | None

    @classmethod
    def of(cls, entry: Entry) -> "Listed":
        stored = entry.drawing
        return cls(entry.number, entry.label, stored.label, stored.writer, entry.role, entry.excluded)

    def __str__(self) -> str:
        notes = [] if self.role == Role.DRAWING else [str(self.role)]
        if self.label != self.stored_label:
            notes.append(f"stored as {self.stored_label or '(none)'}")
        if self.excluded is not None:
            notes.append(f"excluded: {self.excluded}")
        names = f"{self.label or '(none)':24}  {self.writer or '(none)':12}"
        return f"{self.number:7}  {names}  {'; '.join(notes)}".rstrip()


def summarise(dataset: Dataset, selection: Selection = EVERYTHING) -> Summary:
    summary = Summary(dataset.name)
    for count in filter(selection.takes, dataset.counts()):
        if count.in_use:
            summary.drawings += count.drawings
            summary.relabelled += count.drawings * count.relabelled
            summary.labels[count.label or ""] += count.drawings
            summary.writers[count.writer or ""] += count.drawings
        else:
            summary.left_out["excluded" if count.excluded else count.role] += count.drawings
    return summary


def sheet_entries(dataset: Dataset, selection: Selection, most: int) -> list[Entry]:
    """Up to `most` of the entries in use, shared evenly among the labels and sorted by label."""
    numbers = defaultdict(list)
    for entry in filter(selection.takes, dataset.entries(images=False)):
        if entry.in_use:
            numbers[entry.label].append(entry.number)
    in_turn = filter(None, chain.from_iterable(zip_longest(*numbers.values())))
    return sorted(map(dataset.entry, islice(in_turn, most)), key=lambda e: (e.label or "", e.number))


def _named(counts: Counter[str]) -> int:
    return len(counts) - ("" in counts)
