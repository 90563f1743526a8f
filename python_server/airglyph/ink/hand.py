"""A simulated hand that redraws clean strokes on a VR whiteboard, with nothing to rest on."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from airglyph.ink.hand_plan import Points, Template, plan
from airglyph_protocol.drawing import Stroke

FRAME_RATE = 90
"""Points a second: the refresh rate of an HTC Vive."""

_BOARD_CENTRE = 1.0 + 0.75j
_DRIFT_HZ, _TREMOR_HZ = (0.2, 1.6), (7.0, 12.0)
_WAVES = 3
_TREMOR_SHARE = 0.12
"""Tremor's amplitude as a share of drift's."""
_PART_SHIFT, _PART_SCALE, _PART_TILT = 0.025, 0.1, 0.05
_STRETCH, _LOPSIDED = 0.12, 0.045
"""Standard deviations of a middling writer's errors, as fractions of the size or in radians."""
_HOOK_FRAMES = 4.0
_JOIN_WITHIN = 0.08
"""The pen may stay down between lines whose ends are this near, as a fraction of the symbol's size."""


class Control(StrEnum):
    """How the controller's pose becomes a point on the board (section 3.2 of the paper)."""

    RAY = "C1"
    """Where the controller points. A turn of the wrist moves the ink more from further away."""
    PROJECTION = "C2"
    """The point of the board nearest to the controller. Distance has no effect."""


@dataclass(frozen=True)
class Hand:
    """One simulated writer's habits. The defaults are a middling writer."""

    control: Control = Control.RAY
    distance: float = 1.0
    """Metres from the controller to the board."""
    size: float = 0.3
    """Metres across a symbol, leads aside."""
    speed: float = 0.5
    """Metres of ink a second."""
    sway: float = 0.002
    """Metres by which the arm drifts."""
    wobble: float = 0.003
    """Radians by which the wrist drifts."""
    hook: complex = 0.6 + 1.2j
    """The jolt of pressing the trigger, `x + iy`, as a multiple of `unsteadiness`."""
    slant: float = 0.0
    """Sideways shift for each unit of height."""
    carelessness: float = 1.0
    """Scales errors of proportion, placement and overshoot; 0 has none."""

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        """A writer who stands between 0.3 and 1.5 m from the board, as in the paper.

        Some are nearly perfect, so that a model also learns drawings made with great care.
        """
        carelessness = rng.uniform(0, 1.4)
        return cls(
            control=Control.RAY if rng.random() < 0.7 else Control.PROJECTION,
            distance=rng.uniform(0.3, 1.5),
            size=rng.uniform(0.2, 0.45),
            speed=rng.uniform(0.35, 0.8),
            sway=cls.sway * rng.lognormal(0, 0.3),
            wobble=cls.wobble * rng.lognormal(0, 0.3),
            hook=cls.hook + complex(*rng.normal(0, 1.2, 2)),
            slant=rng.normal(0, 0.06 * carelessness),
            carelessness=carelessness,
        )

    @property
    def unsteadiness(self) -> float:
        """Metres by which the ink drifts."""
        return float(np.hypot(self.sway, self.wobble * self.distance * (self.control is Control.RAY)))

    def draw(
        self, template: Template, rng: np.random.Generator, angle: float = 0.0, mirrored: bool = False
    ) -> tuple[Stroke, ...]:
        """Strokes of `x, y, t_ms`, in metres on the board, a frame apart while the trigger is held.

        The symbol is first mirrored left to right if asked, then turned clockwise by `angle` degrees.
        """
        lines, starts, ends = map(np.array, zip(*plan(template, 0.03 * self.carelessness, rng), strict=True))
        seconds = 0.08 + np.abs(ends - starts) * self.size / self.speed
        frames = np.ceil(seconds * FRAME_RATE).astype(np.intp)
        firsts = frames.cumsum() - frames
        frame = np.arange(frames.sum())
        progress = (frame - firsts.repeat(frames)) / (frames - 1).repeat(frames)
        eased = progress - np.sin(2 * np.pi * progress) / 9  # slow at each end, fastest midway
        travelled = starts.repeat(frames) + (ends - starts).repeat(frames) * eased
        # Looking a little ahead and behind rounds the corners.
        reach = rng.uniform(0, 0.08) * self.carelessness * np.minimum(1, 8 * progress * (1 - progress))
        points = (template.at(travelled - reach) + template.at(travelled + reach)) / 2

        lifted = np.ones(len(lines), dtype=bool)
        gaps = np.abs(points[firsts[1:]] - points[firsts[1:] - 1])
        lifted[1:] = (gaps > _JOIN_WITHIN) | (lines[1:] == lines[:-1]) | (rng.random(len(gaps)) < 0.5)
        pauses = np.rint(rng.uniform(0.15, 0.5, len(lines)) * FRAME_RATE) * lifted
        times = (frame + (pauses.cumsum() - pauses[0]).repeat(frames)) / FRAME_RATE

        points = self._misplace_parts(points, template, lines.repeat(frames), rng)
        points = (-points.conj() if mirrored else points) * np.exp(1j * np.radians(angle))
        points = _BOARD_CENTRE + self.size * self._misjudge_shape(points, rng)
        edges = np.append(firsts[lifted], len(frame))
        points += self.unsteadiness * (_shake(times, rng) + self._hooks(edges, rng))
        ink = np.column_stack([points.real, points.imag, 1000 * times])
        return tuple(ink[first:last] for first, last in pairwise(edges.tolist()))

    def _misplace_parts(
        self, points: Points, template: Template, line: NDArray[np.intp], rng: np.random.Generator
    ) -> Points:
        """Shift, scale and tilt each line by itself, which opens the joints between them."""
        shift, change = self.carelessness * _complex_normal((2, len(template.lines)), rng)
        bubbles = np.array([line.closed and line.end - line.start < 1.2 for line in template.lines])
        change = (_PART_SCALE + 0.13 * bubbles) * change.real.clip(-2, 2) + 1j * _PART_TILT * change.imag
        moved: Points = points + _PART_SHIFT * shift[line] + change[line] * (points - template.centres[line])
        return moved

    def _misjudge_shape(self, points: Points, rng: np.random.Generator) -> Points:
        """Draw the middle or one side larger than the rest, bend, stretch, slant and tilt."""
        errors = (self.carelessness * rng.standard_normal(12)).tolist()
        middle = np.exp(-np.square(np.square(np.abs(points) / 0.4)))
        swelling = min(max(0.17 * errors[9] - 0.05 * self.carelessness, -0.45), 0.3)
        points = points + middle * (swelling * points + 0.035 * complex(errors[10], errors[11]))
        x, y = points.real, points.imag
        across, down = np.cos(3 * x), np.cos(3 * y)
        x, y = (
            x + _LOPSIDED * errors[0] * across + 0.02 * errors[1] * down + 0.1 * errors[2] * x * y,
            y + _LOPSIDED * errors[3] * down + 0.02 * errors[4] * across + 0.1 * errors[5] * x * y,
        )
        aspect, slant = np.exp(_STRETCH * errors[6]), self.slant + 0.05 * errors[7]
        shaped: Points = (x * aspect - slant * y + 1j * y / aspect) * np.exp(0.05j * errors[8])
        return shaped

    def _hooks(self, edges: NDArray[np.intp], rng: np.random.Generator) -> Points:
        """A jolt that dies away after each press of the trigger, and a smaller one before each release."""
        frames, frame = np.diff(edges), np.arange(edges[-1])
        press, release = self.hook * (1 + 0.6 * _complex_normal((2, len(frames)), rng))
        since, until = frame - edges[:-1].repeat(frames), edges[1:].repeat(frames) - frame
        hooks: Points = press.repeat(frames) * np.exp(-since / _HOOK_FRAMES)
        hooks -= 0.5 * release.repeat(frames) * np.exp(-until / _HOOK_FRAMES)
        return hooks


def gone_over(strokes: tuple[Stroke, ...], rng: np.random.Generator) -> tuple[Stroke, ...]:
    """A hand's strokes, with part of one of them drawn again, a few millimetres off."""
    again = strokes[rng.integers(len(strokes))]
    return (*strokes, again[: rng.integers(len(again)) + 2] + rng.normal(0, 0.004, 3))


def _shake(seconds: NDArray[np.float64], rng: np.random.Generator) -> Points:
    """Slow drift, with a standard deviation near 1 on each axis, and physiological tremor on top."""
    hertz = np.concatenate([rng.uniform(*_DRIFT_HZ, _WAVES), rng.uniform(*_TREMOR_HZ, _WAVES)])
    phases = 2 * np.pi * (seconds[:, np.newaxis] * hertz + rng.random(2 * _WAVES))
    amplitudes = _complex_normal((2 * _WAVES,), rng) * np.sqrt(2 / _WAVES)
    amplitudes[_WAVES:] *= _TREMOR_SHARE
    shake: Points = np.einsum("tw,w->t", np.sin(phases.astype(np.float32)), amplitudes)
    return shake


def _complex_normal(shape: tuple[int, ...], rng: np.random.Generator) -> Points:
    return rng.standard_normal((*shape, 2)).view(np.complex128)[..., 0]
