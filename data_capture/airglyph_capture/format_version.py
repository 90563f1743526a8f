"""What every reader says of a file that a later release wrote."""


def newer_format(found: int, newest: int) -> str:
    return f"it has format {found} and this Airglyph reads up to {newest}; upgrade it"
