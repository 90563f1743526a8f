"""What each request is answered with. Knows no socket, and any thread may call it."""

import logging
from typing import TYPE_CHECKING

from airglyph_protocol.codec import decode_request, encode, read_id
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Candidates, Error, Reply, Request

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

QUICK_BYTES = 48 * 1024
"""The largest message of strokes that counts as quick: about 1,700 timed points."""

_log = logging.getLogger(__name__)


class Responder:
    """Turns any frame into exactly one encoded reply."""

    def __init__(self, recognizer: "Recognizer") -> None:
        self._recognizer = recognizer

    def answer(self, frame: bytes) -> bytes:
        try:
            return encode(self._reply_to(decode_request(frame)))
        except InputError as error:
            return refusal(frame, error.code, str(error))
        except Exception as error:  # noqa: BLE001 - a fault in one request must not end the service
            _log.error("a request failed inside the server", exc_info=error)
            return refusal(frame, "internal_error", "the server failed on this request; see its log")

    def _reply_to(self, request: Request) -> Reply:
        recognition = self._recognizer.recognize(request.drawing())
        return Candidates(request.id, recognition.candidates, recognition.unknown)


def is_quick(frame: bytes) -> bool:
    """False for a huge drawing, and for an image of any size, since a few bytes can decode to many pixels."""
    if len(frame) > QUICK_BYTES:
        return False
    try:
        return b"image" not in frame or not decode_request(frame).image  # the search saves a decoding
    except InputError:
        return True


def refusal(frame: bytes, code: str, message: str) -> bytes:
    """An encoded error for the request in `frame`, with its id if that can be read."""
    return encode(Error(read_id(frame), code, message))
