"""Legendre-Sobolev series of a curve, from moments that can be gathered while it is drawn.

A curve is a function f of its arc length, scaled to run from 0 to 1; a point is x + iy. The basis is
orthonormal under <f, g> = integral of (f g + MU f' g'). The coefficient of degree 0 only says where the
curve lies and is left out. By parts, each of the others is a fixed sum of the moments of f' against the
Legendre polynomials. Those moments do not depend on the origin, and none exceeds the curve's length,
which the moments against powers of the arc length cannot promise.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.polynomial import Chebyshev, Legendre
from numpy.polynomial.legendre import leggauss
from numpy.typing import NDArray

from airglyph_protocol.drawing import Stroke

DEGREE = 12
MU = 0.04
SAMPLES = 49

Curve: TypeAlias = NDArray[np.complex128]
"""Points x + iy, joined by straight lines."""

Series: TypeAlias = NDArray[np.complex128]
"""On the last axis, the coefficients of degrees 1 to `DEGREE`: those of x, plus i times those of y."""

_MOMENTS = DEGREE + 2
_LEGENDRE = [Legendre.basis(degree, domain=[0, 1]) for degree in range(_MOMENTS)]
_ORDERS = np.arange(_MOMENTS + 1.0)
_NODES, _WEIGHTS = (leggauss(_MOMENTS)[0] + 1) / 2, leggauss(_MOMENTS)[1] / 2


def _columns(polynomials: list[Any], kind: Any, rows: int) -> NDArray[np.float64]:
    columns = [polynomial.convert(kind=kind, domain=[0, 1]).coef for polynomial in polynomials]
    return np.column_stack([np.pad(column, (0, rows - len(column))) for column in columns])


def _orthonormal_basis() -> list[Any]:
    """Gram-Schmidt on the Legendre polynomials of degrees 1 to `DEGREE`, by way of Cholesky."""
    start = _LEGENDRE[1 : DEGREE + 1]
    values, slopes = (np.array([p.deriv(order)(_NODES) for p in start]) for order in (0, 1))
    gram = (values * _WEIGHTS) @ values.T + MU * (slopes * _WEIGHTS) @ slopes.T
    return [Legendre([0, *row], domain=[0, 1]) for row in np.linalg.inv(np.linalg.cholesky(gram))]


BASIS = _orthonormal_basis()
"""The polynomials of degrees 1 to `DEGREE`, on [0, 1]."""

_TO_SERIES = _columns([MU * p.deriv() - p.integ(lbnd=0) for p in BASIS], Legendre, _MOMENTS)
_TO_VALUES = _columns(_LEGENDRE, Chebyshev, _MOMENTS + 1)
_TO_INTEGRALS = _columns([p.integ() for p in _LEGENDRE], Chebyshev, _MOMENTS + 1)


def _chebyshev(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """A basis that takes one call to evaluate on [0, 1]; a matrix turns it into any other."""
    return np.asarray(np.cos(np.arccos(2 * places - 1)[..., np.newaxis] * _ORDERS))


# Masses at the Gauss nodes that have the given moments.
_TO_MASSES = np.linalg.inv(_chebyshev(_NODES) @ _TO_VALUES)


def _moments(slopes: NDArray[Any], places: NDArray[np.float64]) -> NDArray[Any]:
    """The exact moments of a derivative that is `slopes[..., i]` from `places[..., i]` to the next."""
    basis = _chebyshev(places)
    sums = slopes[..., np.newaxis, :] @ (basis[..., 1:, :] - basis[..., :-1, :])
    return np.asarray(sums[..., 0, :] @ _TO_INTEGRALS)


def _walk(curves: Curve, before: float = 0.0) -> tuple[Curve, NDArray[np.float64]]:
    """Each step, and the arc length at each point."""
    steps = curves[..., 1:] - curves[..., :-1]
    along = np.empty(curves.shape)
    along[..., :1] = before
    np.abs(steps, out=along[..., 1:])
    return steps, np.add.accumulate(along, axis=-1, out=along)


def as_curve(points: Stroke) -> Curve:
    return np.ascontiguousarray(points[:, :2], np.float64).view(np.complex128)[:, 0]


def series_of(curves: Curve) -> Series:
    """The series of each curve on the last axis, scaled to length 1. That of a dot is zero."""
    steps, along = _walk(curves)
    lengths = along[..., -1:]
    return np.asarray(_moments(np.sign(steps), along / (lengths + (lengths == 0))) @ _TO_SERIES)


def evenly(curves: Curve, count: int = SAMPLES) -> Curve:
    """For each row, `count` points at equal steps along it, with both ends."""
    along = _walk(curves)[1]
    lengths, stops = along[:, -1:], _stops(len(curves), count)
    starts = stops[:, :1]
    if not lengths.all():  # a dot has only its start
        lengths, stops = np.where(lengths, lengths, 1), np.where(lengths, stops, starts)
    return np.asarray(np.interp(stops, (along / lengths + starts).ravel(), curves.ravel()))


@cache
def _stops(rows: int, count: int) -> NDArray[np.float64]:
    """From 0 to 1 for the first row, 2 to 3 for the next and so on, so that one call interpolates all."""
    return np.arange(count) / (count - 1) + 2.0 * np.arange(rows)[:, np.newaxis]


_FROM_SAMPLES = _moments(np.diff(np.eye(SAMPLES)) * (SAMPLES - 1), np.linspace(0, 1, SAMPLES)) @ _TO_SERIES


def series_of_samples(values: NDArray[Any]) -> NDArray[Any]:
    """The coefficients of functions whose `SAMPLES` values, evenly from 0 to 1, are on the last axis."""
    return np.asarray(values @ _FROM_SAMPLES)


def normalised(series: NDArray[Any]) -> NDArray[Any]:
    """Unit vectors on the last axis, so that size plays no part. Zero stays zero."""
    norms = np.sqrt(np.vecdot(series, series).real)[..., np.newaxis]
    return np.asarray(series / (norms + 1e-12))


class OnlineSeries:
    """The series of a curve that is still being drawn. Its memory, and the cost of `series`, are fixed."""

    def __init__(self) -> None:
        self.length = 0.0
        self.lifted = 0.0  # the part of the length that joins strokes
        self._moments = np.zeros(_MOMENTS, np.complex128)
        self._last: Curve = np.empty(0, np.complex128)

    @property
    def begun(self) -> bool:
        return bool(len(self._last))

    def extend(self, points: Stroke, new_stroke: bool = False) -> None:
        """Add one point or many. A new stroke joins the last by a line; points not finite are skipped."""
        added = as_curve(points)
        curve = np.concatenate([self._last, added[np.isfinite(added)]])
        steps, along = _walk(curve, self.length)
        if new_stroke and self.begun and len(curve) > 1:
            self.lifted += float(along[1]) - self.length
        self._last = curve[-1:].copy()
        if len(curve) < 2 or along[-1] == self.length:
            return
        # The ink so far now fills only the first `share` of [0, 1]. Shrinking it there never extrapolates.
        share, self.length = self.length / along[-1], float(along[-1])
        earlier = share * (self._moments @ _TO_MASSES) @ _chebyshev(share * _NODES) @ _TO_VALUES
        self._moments = earlier + _moments(np.sign(steps), along / self.length)

    def series(self) -> Series:
        """What `series_of` gives for all the points so far."""
        return np.asarray(self._moments @ _TO_SERIES)
