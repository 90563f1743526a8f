"""Fitted models kept between runs. Everything here can be made again, so no failure is fatal."""

import logging
import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from airglyph.recognizers.model_file import load_model, save_model
from airglyph.recognizers.recognizer import Recognizer
from airglyph_protocol.errors import InputError

MAX_ENTRIES = 8
"""Models kept. The one that has gone unused for longest makes way."""

_ABANDONED_AFTER_S = 24 * 3600
_log = logging.getLogger(__name__)


def cache_folder() -> Path:
    """The folder that `AIRGLYPH_CACHE` names, or else the user's cache folder."""
    named = os.environ.get("AIRGLYPH_CACHE")
    return Path(named).expanduser() if named else user_cache_path("airglyph", appauthor=False)


def cached_model(key: str, fit: Callable[[], Recognizer]) -> Recognizer:
    """The model kept under `key`. If it is missing or broken, call `fit` and keep what it returns."""
    path = cache_folder() / f"library-{key}.cached-model"
    try:
        recognizer = load_model(path)
    except (InputError, OSError):
        recognizer = fit()
        try:
            save_model(recognizer, path)
        except (InputError, OSError) as error:
            _log.warning(
                "The fitted model could not be cached (%s), so the next start will fit it again. "
                "Set AIRGLYPH_CACHE to a folder that can be written.",
                error,
            )
    with suppress(OSError):
        os.utime(path)
        _evict(path)
    return recognizer


def _evict(newest: Path) -> None:
    """Delete the least recently used entries, and drafts left by a process that was killed."""
    others = [entry for entry in newest.parent.glob("library-*.cached-model") if entry != newest]
    for entry in sorted(others, key=os.path.getmtime, reverse=True)[MAX_ENTRIES - 1 :]:
        entry.unlink(missing_ok=True)
    for draft in newest.parent.glob(".airglyph-*.part"):
        if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_S:
            draft.unlink(missing_ok=True)
