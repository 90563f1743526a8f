"""What the nearest training prefixes foretell: how the symbol lies, and where it will end up."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from airglyph.recognizers.early.glimpse import Box
from airglyph.recognizers.kernel_elm.poses import POSES, Orientation
from airglyph.recognizers.ridge import Matrix
from airglyph_protocol.candidates import Candidate

_UNDONE = [Orientation(90.0 * (pose % 4), pose >= 4).undone() for pose in range(POSES)]
_NEIGHBOURS = 5
_SQUARE = 30  # degrees from a quarter turn, within which an angle snaps to it
_TILT_COST = 0.15  # the squared distance that an exemplar at 45 degrees must make up for
_FORBIDDEN_COST = 1e3
_FALLOFF = 15.0


@dataclass(frozen=True, eq=False)
class Exemplars:
    """Training prefixes, sorted by label. Those of label i begin at `firsts[i]`.

    `places` are on a network's axes. `appearances` are angle, mirroring and variant, and `wholes` are as
    in `Prefixes`. `poses`, by pose and label, is 1 where the label may lie that way. The `ink` that
    methods take is on the same axes, one row a pose.
    """

    firsts: NDArray[np.intp]
    places: Matrix
    appearances: Matrix
    wholes: Matrix
    poses: Matrix

    def foretell(
        self, ink: Matrix, ranking: Sequence[tuple[int, str, float]], so_far: Box
    ) -> tuple[list[Candidate], Box]:
        """A candidate for each label, name and score, and the box of the first one's finished symbol."""
        by_pose = self._forbidden - np.square(ink).sum(axis=1, keepdims=True)
        candidates: list[Candidate] = []
        box = so_far
        for label, name, score in ranking:
            first, doubled, costs = self._by_label[label]
            if not len(costs):
                candidates.append(Candidate(name, score))
                continue
            fits = ink @ doubled
            fits -= costs
            fits += by_pose[label]
            pose, row = divmod(int(fits.argmax()), len(costs))
            if not candidates:
                box = self._whole(first, pose, fits[pose], so_far)
            candidates.append(self._candidate(first + row, pose, name, score))
        return candidates, box

    def _candidate(self, row: int, pose: int, name: str, score: float) -> Candidate:
        """Part of a symbol shows its angle only roughly, so that is a multiple of 45 degrees."""
        angle, mirrored, variant = self.appearances[row].tolist()
        angle, mirrored = _UNDONE[pose].after(Orientation(angle, bool(mirrored)))
        step = 90 if abs(angle - 90 * round(angle / 90)) < _SQUARE else 45
        return Candidate(name, score, step * round(angle / step) % 360.0, mirrored, int(variant))

    def _whole(self, first: int, pose: int, fits: Matrix, so_far: Box) -> Box:
        """The mean of what the nearest exemplars grew into. `fits` are those of the rows from `first`."""
        rows = fits.argsort()[-_NEIGHBOURS:]
        weights = np.exp(_FALLOFF * (fits[rows] - fits[rows[-1]]))
        x, y, size = (weights @ self.wholes[first + rows] / weights.sum()).tolist()
        angle, mirrored = _UNDONE[pose]
        shift = complex(-x if mirrored else x, y) * 1j ** round(angle / 90) * so_far.size
        centre = (so_far.centre[0] + shift.real, so_far.centre[1] + shift.imag)
        return Box(centre, max(size, 1.0) * so_far.size)

    @cached_property
    def _forbidden(self) -> Matrix:
        """By label, a column of what each pose adds to a fit."""
        return _FORBIDDEN_COST * (self.poses.T[:, :, np.newaxis] - 1)

    @cached_property
    def _by_label(self) -> list[tuple[int, Matrix, Matrix]]:
        """The first row, twice the places as columns, and what each exemplar takes from a fit."""
        tilts = np.square(np.sin(np.radians(2 * self.appearances[:, 0])))
        costs = np.square(self.places).sum(axis=1) + _TILT_COST * tilts
        return [
            (first, np.multiply(2, self.places[first:end].T, order="C"), costs[first:end])
            for first, end in pairwise(self.firsts.tolist())
        ]
