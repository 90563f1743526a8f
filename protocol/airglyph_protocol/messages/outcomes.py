"""The two answers that requests of any topic can get."""

from airglyph_protocol.fields import Message, RequestId

RETRYABLE_CODES = frozenset({"no_session", "busy", "storage_failed"})
"""Errors that mean: not applied; say hello and send it again."""


class Done(Message, frozen=True, tag="done"):
    """The change is stored, and its events have been sent."""

    id: RequestId


class Error(Message, frozen=True, tag="error"):
    """The answer to any request that failed. `code` is for programs and `message` for people."""

    id: RequestId
    code: str
    message: str
