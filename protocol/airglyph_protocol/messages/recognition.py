"""The messages that ask what a drawing, or a line of symbols, is. None needs a session."""

from collections.abc import Sequence
from typing import Self, TypeAlias

from airglyph_protocol.candidates import Candidate
from airglyph_protocol.drawing import Drawing, Stroke, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.fields import Message, Name, RequestId
from airglyph_protocol.lines import LineSymbol, check_line_size

_Strokes: TypeAlias = list[list[list[float | None]]]


class Inked(Message, frozen=True):
    """Carries one drawing: strokes, an encoded image, or both."""

    id: RequestId = None
    strokes: _Strokes | None = None
    image: bytes | None = None
    writer: Name | None = None
    board: Name | None = None

    def drawing(self) -> Drawing:
        """Raises `InputError` for a misshapen point or for more ink than the limits allow."""
        return Drawing(as_strokes(self.strokes or []), self.image or None)

    @staticmethod
    def _listed(drawing: Drawing) -> _Strokes | None:
        return [stroke.tolist() for stroke in drawing.strokes] or None


class Recognize(Inked, frozen=True, tag="recognize"):
    """Asks for the candidates of a drawing. With a `writer`, that writer's habits count."""

    open_to_students = True

    @classmethod
    def of(
        cls, drawing: Drawing, id: RequestId = None, writer: str | None = None, board: str | None = None
    ) -> Self:
        return cls(id, cls._listed(drawing), drawing.image, writer, board)


class Candidates(Message, frozen=True, tag="candidates"):
    """The answer to `Recognize`, best candidate first."""

    id: RequestId
    candidates: list[Candidate]
    unknown: bool


class RecognizeLine(Message, frozen=True, tag="recognize_line"):
    """Asks for a line to be read: its `strokes`, which the server splits, or the strokes of its `symbols`."""

    open_to_students = True

    id: RequestId = None
    strokes: _Strokes | None = None
    symbols: list[_Strokes] | None = None
    writer: Name | None = None
    board: Name | None = None

    def ink(self) -> tuple[Stroke, ...]:
        """All the strokes. Raises `InputError` for a misshapen point, or past a limit."""
        if self.strokes and self.symbols:
            raise InputError("recognize_line takes strokes or symbols, not both", "bad_message")
        strokes = self.strokes or [stroke for symbol in self.symbols or () for stroke in symbol]
        check_line_size(len(strokes))
        return as_strokes(strokes)

    @classmethod
    def of(
        cls,
        id: RequestId,
        strokes: Sequence[Stroke],
        symbols: Sequence[Sequence[Stroke]],
        writer: str | None = None,
        board: str | None = None,
    ) -> Self:
        listed = [[stroke.tolist() for stroke in symbol] for symbol in symbols]
        return cls(id, [stroke.tolist() for stroke in strokes] or None, listed or None, writer, board)


class Line(Message, frozen=True, tag="line"):
    """The answer to `RecognizeLine`, with the fields of a `LineRecognition`."""

    id: RequestId
    angle: float
    symbols: list[LineSymbol]


RecognitionRequest: TypeAlias = Recognize | RecognizeLine
RecognitionReply: TypeAlias = Candidates | Line
