"""Labels and writers, as every format reads them."""

import math
import re
from typing import Any

from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LABEL_LENGTH

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def as_name(value: Any, key: str) -> str | None:
    """A label or writer as text. A table's export gives 7.0 for 7, and NaN or "" for none."""
    if isinstance(value, float) and not math.isinf(value):
        value = None if math.isnan(value) else int(value) if value.is_integer() else str(value)
    if value is None or value == "":
        return None
    if type(value) not in (str, int):
        raise InputError(f'"{key}" must be text or a number', "bad_drawing")
    name = str(value)
    if len(name) > MAX_LABEL_LENGTH:
        raise InputError(f'"{key}" is over the limit of {MAX_LABEL_LENGTH} characters', "too_large")
    if _UNSTORABLE.search(name):
        raise InputError(f'"{key}" holds a NUL or half of a surrogate pair', "bad_drawing")
    return name
