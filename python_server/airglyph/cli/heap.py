"""The collector's and the allocator's settings. They hold for a whole process, so only commands set them."""

import atexit
import gc
import sys
from contextlib import suppress

_YOUNG_IN_A_COMMAND, _YOUNG_IN_A_SERVER = 100_000, 700  # new objects between collections
_M_ARENA_MAX = -8


def collect_seldom() -> None:
    """Otherwise a short command spends a quarter of its time walking the objects that it has imported."""
    gc.set_threshold(_YOUNG_IN_A_COMMAND)
    atexit.register(gc.freeze)


def share_between_threads() -> None:
    """glibc gives each thread a heap that stays at its peak, so memory would creep as workers take turns."""
    _call_glibc("mallopt", _M_ARENA_MAX, 1)


def settle_for_serving() -> None:
    """Give back what starting up needed, and keep each later collection brief."""
    gc.collect(0)
    gc.freeze()
    gc.set_threshold(_YOUNG_IN_A_SERVER)
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):  # another C library
            getattr(ctypes.CDLL(None), name)(*arguments)
