"""A recogniser's answer about one drawing."""

from msgspec import Struct

CANDIDATE_COUNT = 5


class Candidate(Struct, frozen=True):
    """A symbol that the drawing may be, with a score from 0 to 1."""

    label: str
    score: float


class Recognition(Struct, frozen=True):
    """Candidates, best first. They are given even when the drawing is `unknown`."""

    candidates: list[Candidate]
    unknown: bool
