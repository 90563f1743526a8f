"""The names that Windows keeps for devices, and so no file may have."""

import re

_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)", re.IGNORECASE)


def is_device_name(name: str) -> bool:
    """Whatever its letter case and ending."""
    return _DEVICE.match(name) is not None
