"""The one exception for input that cannot be used."""


class InputError(ValueError):
    """Bad input. The message names the cause in words that the sender can act on.

    `code` is the stable name that an `error` message carries on the wire.
    """

    def __init__(self, message: str, code: str = "bad_input") -> None:
        super().__init__(message)
        self.code = code

    def at(self, place: str) -> "InputError":
        """The same error, led by where the input came from, such as `letters.jsonl, line 7`."""
        return InputError(f"{place}: {self}", self.code) if place else self
