"""The collector's and the allocator's settings. They hold for a whole process, so only commands set them."""

import atexit
import gc
import sys
import time
from contextlib import suppress
from threading import Thread

_YOUNG_IN_A_COMMAND, _YOUNG_IN_A_SERVER = 100_000, 700  # new objects between collections
_M_ARENA_MAX = -8
_TRIM_S = 10


def collect_seldom() -> None:
    """Otherwise a short command spends a quarter of its time walking the objects that it has imported."""
    gc.set_threshold(_YOUNG_IN_A_COMMAND)
    atexit.register(gc.freeze)


def share_between_threads() -> None:
    """glibc gives each thread a heap that stays at its peak, so memory would creep as workers take turns."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def settle_for_serving() -> None:
    """Keep each collection brief, and from now on give freed memory back to the system."""
    gc.collect(0)
    gc.freeze()
    gc.set_threshold(_YOUNG_IN_A_SERVER)
    Thread(target=_trim_for_ever, name="airglyph-heap", daemon=True).start()


def _trim_for_ever() -> None:
    """glibc keeps what is freed between blocks that are still in use, such as a fit's scratch arrays."""
    while True:
        _call_glibc("malloc_trim", 0)
        time.sleep(_TRIM_S)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), name)(*arguments)
