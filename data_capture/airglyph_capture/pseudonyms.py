"""Telling when one pseudonym stands for two people, as P01 does in any two studies."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from airglyph_capture.datasets import Dataset
from airglyph_capture.json_text import decode_json
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

_TRIAL_KEYS = ("study", "trial", "attempt", "time")


class Pseudonyms:
    """A participant belongs to one study, and made each attempt at a trial once.

    The second rule tells apart two runs of one study file. Drawings that are no trials are passed over,
    since in other data a writer's name means the same person in every file.
    """

    def __init__(self) -> None:
        self._studies: dict[str, str] = {}
        self._times: dict[tuple[str, str, str], str] = {}

    def noting(self, drawings: Iterable[Drawing]) -> Iterator[Drawing]:
        """Pass drawings through. Raises `InputError` at one by the namesake of an earlier participant."""
        for drawing in drawings:
            if drawing.writer is not None and "study" in drawing.extra:
                try:
                    self._note(drawing.writer, drawing.extra)
                except InputError as error:
                    raise error.at(drawing.source) from None
            yield drawing

    def check_against(self, dataset: Dataset) -> None:
        """Raises `InputError` if `dataset` has a namesake of one of those noted."""
        run = dataset.connection.execute
        for writer in self._studies:
            stored = run("SELECT extra FROM drawings WHERE writer = ? AND extra IS NOT NULL", (writer,))
            trials = sum(self._note(writer, decode_json(extra)) for (extra,) in stored)
            if not trials and run("SELECT 1 FROM participants WHERE participant = ?", (writer,)).fetchone():
                self._note_study(writer, dataset.name)

    def _note(self, writer: str, extra: Mapping[str, Any]) -> bool:
        """Whether `extra` is a trial's."""
        if not all(isinstance(extra.get(key), str | int) for key in _TRIAL_KEYS):
            return False
        study, trial, attempt, time = (str(extra[key]) for key in _TRIAL_KEYS)
        self._note_study(writer, study)
        if self._times.setdefault((writer, trial, attempt), time) != time:
            raise _two_people(writer, f"two runs of the study {study!r}")
        return True

    def _note_study(self, writer: str, study: str) -> None:
        if (other := self._studies.setdefault(writer, study)) != study:
            raise _two_people(writer, f"the studies {other!r} and {study!r}")


def _two_people(writer: str, where: str) -> InputError:
    return InputError(
        f"nothing was imported, because {writer!r} names two people, from {where}. "
        "Import each study on its own, with a --writer-prefix such as lab2- to keep its participants apart"
    )
