"""What a request outside any session is answered with. Knows no socket, and any thread may call it."""

from typing import cast

from airglyph.classroom.learner import Knowledge
from airglyph.classroom.line_reading import read_line, read_symbols
from airglyph_protocol.codec import decode_request
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Candidates, Line, Recognize, RecognizeLine

QUICK_BYTES = 48 * 1024
"""The largest message of strokes that counts as quick: about 1,700 timed points."""


def recognized(frame: bytes, knowledge: Knowledge) -> Candidates:
    """The answer to a `recognize`. Raises `InputError`, as it does for a frame that names no request."""
    request = cast(Recognize, decode_request(frame))
    recognition = knowledge.recognizer().recognize(request.drawing())
    return Candidates(request.id, recognition.candidates, recognition.unknown)


def line_read(frame: bytes, knowledge: Knowledge) -> Line:
    """The answer to a `recognize_line`, or `InputError`. It is never quick."""
    request = cast(RecognizeLine, decode_request(frame))
    strokes = request.ink()
    if request.symbols:
        line = read_symbols(knowledge.recognizer(), [as_strokes(symbol) for symbol in request.symbols])
    else:
        line = read_line(knowledge.recognizer(), Drawing(strokes))
    return Line(request.id, line.angle, line.symbols)


def is_quick(frame: bytes) -> bool:
    """False for a huge drawing, and for an image of any size, since a few bytes can decode to many pixels."""
    if len(frame) > QUICK_BYTES:
        return False
    try:
        return (
            b"image" not in frame or not cast(Recognize, decode_request(frame)).image
        )  # the search saves a decoding
    except InputError:
        return True
