"""What a writer is offered for their pending ink. Any thread may call these functions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.msgpack import encode
from msgspec.structs import replace

from airglyph.classroom.polylines import pack_lines, spliced
from airglyph.ink.geometry import into_unit_square
from airglyph_protocol.candidates import CANDIDATE_COUNT, Candidate
from airglyph_protocol.drawing import Drawing, Stroke
from airglyph_protocol.errors import InputError
from airglyph_protocol.events import PanelCandidate

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

MAX_PAGES = 20


class Offer(Struct, frozen=True):
    """Candidates, and the writer's place among them. It is stored, so a new field needs a default.

    `revision` rises whenever the pending ink changes, and is the wire's `offer` and `ticket`. `shown` is
    the page's `PanelCandidate`s in MessagePack.
    """

    revision: int = 0
    candidates: list[Candidate] = []
    unknown: bool = False
    note: str | None = None
    page: int = 0
    selected: int = 0
    shown: bytes = encode([])

    @property
    def pages(self) -> int:
        return -(-len(self.candidates) // CANDIDATE_COUNT)

    @property
    def on_page(self) -> list[Candidate]:
        return self.candidates[self.page * CANDIDATE_COUNT :][:CANDIDATE_COUNT]


def make_offer(recognizer: "Recognizer", revision: int, drawing: Drawing, ink: Sequence[Stroke]) -> Offer:
    """Recognise `drawing`, which is `ink`, a screenshot of it or both. Unreadable ink gets a note."""
    try:
        recognition = recognizer.recognize(drawing, count=MAX_PAGES * CANDIDATE_COUNT)
    except InputError as error:
        return Offer(revision, note=str(error))
    return turn_to(recognizer, Offer(revision, recognition.candidates, recognition.unknown), 0, ink)


def turn_to(recognizer: "Recognizer", offer: Offer, page: int, ink: Sequence[Stroke]) -> Offer:
    """The offer at `page`, with its first candidate selected."""
    offer = replace(offer, page=page, selected=0)
    return replace(offer, shown=encode([_shown(recognizer, candidate, ink) for candidate in offer.on_page]))


def _shown(recognizer: "Recognizer", candidate: Candidate, ink: Sequence[Stroke]) -> PanelCandidate:
    symbol = recognizer.symbol(candidate.label)  # None if a restart changed the model
    lines = recognizer.clean_symbol(candidate, ink) if symbol else []
    picture = spliced(pack_lines(lines and into_unit_square(lines)))
    return PanelCandidate(
        candidate.label, symbol.title if symbol else candidate.label, candidate.score, picture
    )
