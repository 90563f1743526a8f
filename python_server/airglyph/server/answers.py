"""What each request is answered with. Knows no socket, and any thread may call it."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from airglyph_protocol.codec import decode_request, encode, read_id
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Candidates, Error, Reply, Request

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

QUICK_BYTES = 48 * 1024
"""Strokes that take less (about 1,700 timed points) are answered sooner than they could be handed over."""

_log = logging.getLogger(__name__)


class _NotQuickError(Exception):
    pass


class Responder:
    """Turns any frame into exactly one encoded reply."""

    def __init__(self, recognizer: "Recognizer") -> None:
        self._recognizer = recognizer

    def answer(self, frame: bytes) -> bytes:
        return _guarded(frame, self._reply_to)

    def answer_if_quick(self, frame: bytes) -> bytes | None:
        """None for an image or a huge drawing, which is work for another thread."""
        if len(frame) > QUICK_BYTES:
            return None
        try:
            return _guarded(frame, self._reply_if_quick)
        except _NotQuickError:
            return None

    def _reply_if_quick(self, request: Request) -> Reply:
        if request.image:
            raise _NotQuickError
        return self._reply_to(request)

    def _reply_to(self, request: Request) -> Reply:
        recognition = self._recognizer.recognize(request.drawing())
        return Candidates(request.id, recognition.candidates, recognition.unknown)


def refusal(frame: bytes, code: str, message: str) -> bytes:
    """An encoded error for the request in `frame`, with its id if that can be read."""
    return encode(Error(read_id(frame), code, message))


def _guarded(frame: bytes, reply_to: Callable[[Request], Reply]) -> bytes:
    try:
        return encode(reply_to(decode_request(frame)))
    except InputError as error:
        return refusal(frame, error.code, str(error))
    except _NotQuickError:
        raise
    except Exception:
        _log.exception("a request failed inside the server")
        return refusal(frame, "internal_error", "the server failed on this request; its log has the cause")
