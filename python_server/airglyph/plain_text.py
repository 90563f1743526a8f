"""Text for people to read, in a terminal or a report."""


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that a terminal shows them and does not obey them."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def counted(number: int, noun: str) -> str:
    """Such as `1 symbol` or `1,200 symbols`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
