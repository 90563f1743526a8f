"""The lines that a person would draw for marks that are filled, clipped or covered by others.

Fills are painted on a bitmap, so that pieces which touch become one shape. A thin part gives its centre
line and a solid part its outline. Stroked lines keep their exact points, less what is out of sight.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from airglyph.ink import centre_line
from airglyph.ink.geometry import bounds, ink_length, step_lengths
from airglyph.ink.tracing import trace
from airglyph.libraries.svg_marks import Mark
from airglyph_protocol.drawing import Stroke
from airglyph_protocol.errors import InputError

Mask: TypeAlias = NDArray[np.bool_]

_GRID, _MARGIN = 480, 8
_SIDE = _GRID + 2 * _MARGIN
_WIDEST_LINE = 0.17 * _GRID
_MAX_PIECES = 200
_TOUCHING = 3
"""Pixels within which two edges are the same edge."""


def visible_lines(marks: Sequence[Mark], tones: Sequence[tuple[float, float]]) -> list[Stroke]:
    """`tones` says how far each mark's stroke and fill stand out from the paper: 0 for not at all."""
    inked = [mark for mark, tone in zip(marks, tones, strict=True) if any(tone)]
    canvas = _Canvas([line for mark in inked for line in mark.subpaths])
    top, cover = np.full((2, _SIDE, _SIDE), -1, dtype=np.float32)
    areas = {}
    for index, (mark, (stroke_tone, fill_tone)) in enumerate(zip(marks, tones, strict=True)):
        if mark.fill is not None:
            area = canvas.area(mark)
            areas[index] = np.count_nonzero(area)
            area &= canvas.window(mark.clips)
            if mark.fill[3] > 0.9:
                cover[area] = index
            if mark.fill[3] > 0.9 or fill_tone:
                top[area] = -1 if stroke_tone else index
    owner = top.astype(np.intp)
    tone = np.array([fill for _, fill in tones] + [0])[owner]
    covered_by = cv2.erode(cover, np.ones((2 * _TOUCHING + 1,) * 2, np.uint8))

    found: list[tuple[int, Stroke]] = []
    drawn = np.zeros((_SIDE, _SIDE), np.uint8)
    for index, mark in enumerate(marks):
        if mark.stroke is not None:
            shown = _grown(canvas.window(mark.clips), 1) & (covered_by <= index)
            if not tones[index][0]:
                shown &= ~_grown(tone == 0, _TOUCHING)
            lines = [piece for line in mark.subpaths for piece in canvas.cut(line, shown)]
            pen = int(np.clip(mark.pen * canvas.scale, 1, _WIDEST_LINE))
            centre_line.draw_strokes(drawn, [canvas.pixels(line) for line in lines], [1], pen)
            found += [(index, line) for line in lines]

    # A pale fill is often the inside of a darker outline, whose edge must not be drawn twice.
    strong = tone > max(map(max, tones)) / 2
    for ink in (strong, (tone > 0) & ~strong):
        fresh = ~_grown(drawn > 0, _TOUCHING)
        for piece in _pieces(ink):
            index = int(owner[piece].min())
            depth = _depth(piece)
            skeleton = _without_spurs(skeletonize(piece), depth)
            radius = _pen_radius(depth[skeleton])
            whole = (owner[piece] == index).all() and np.count_nonzero(piece) == areas[index]
            if radius is None and whole:
                lines = [_closed(line) for line in marks[index].subpaths]
            else:
                traced = _outlines(piece) if radius is None else _centre_lines(skeleton, depth, radius)
                lines = [line / canvas.scale + canvas.origin for line in traced]
            for line in lines:
                rest = list(canvas.cut(line, fresh))
                if ink_length(rest) > ink_length([line]) / 2:
                    found.append((index, line))
                else:
                    found += [
                        (index, part) for part in rest if ink_length([part]) * canvas.scale > _GRID / 20
                    ]
        drawn[ink] = 1
    return [line for _, line in sorted(found, key=lambda item: item[0])]


class _Canvas:
    """A square bitmap that holds `lines`."""

    def __init__(self, lines: Sequence[Stroke]) -> None:
        low, high = bounds(lines)
        self.scale = _GRID / max(float((high - low).max()), 1e-9)
        self.origin = low - _MARGIN / self.scale
        self.window = lru_cache(maxsize=128)(self._window)

    def pixels(self, line: Stroke) -> Stroke:
        return (line - self.origin) * self.scale

    def area(self, mark: Mark) -> Mask:
        """The pixels that the mark's fill rule puts inside it. A hairline stays unbroken."""
        rings = [self.pixels(_closed(line)) for line in mark.subpaths]
        starts, ends = np.concatenate([r[:-1] for r in rings]), np.concatenate([r[1:] for r in rings])
        first, last = (np.clip(np.ceil(points[:, 1]), 0, _SIDE).astype(np.intp) for points in (starts, ends))
        crossings = np.zeros((_SIDE, _SIDE + 1), np.int32)
        for edge in np.flatnonzero(first != last):
            (x0, y0), (x1, y1) = starts[edge], ends[edge]
            rows = np.arange(*sorted((first[edge], last[edge])))
            columns = np.ceil(x0 + (rows - y0) / (y1 - y0) * (x1 - x0)).clip(0, _SIDE).astype(np.intp)
            crossings[rows, columns] += 1 if y1 > y0 else -1
        winding = crossings.cumsum(axis=1, dtype=np.int32)[:, :-1]
        inside = (winding & 1 if mark.even_odd else winding) != 0
        edges = np.zeros(inside.shape, np.uint8)
        centre_line.draw_strokes(edges, [ring.clip(-1e6, 1e6) for ring in rings if len(ring) > 3], [1], 1)
        hairline = (edges > 0) & ~_grown(~_grown(~inside, 1), _TOUCHING)
        return np.asarray(inside | (edges > 0) & _grown(hairline, _TOUCHING))

    def _window(self, clips: tuple[tuple[Mark, ...], ...]) -> Mask:
        inside = np.full((_SIDE, _SIDE), not clips)
        if clips:
            for mark in clips[-1]:
                inside |= self.area(mark)
            inside &= self.window(clips[:-1])
        return inside

    def cut(self, line: Stroke, shown: Mask) -> Iterator[Stroke]:
        """The stretches of `line` that lie on `shown`."""
        along = np.concatenate([[0], np.cumsum(step_lengths(line))])
        at = np.union1d(along, np.linspace(0, along[-1], int(min(along[-1] * self.scale, 20_000)) + 2))
        points = np.column_stack([np.interp(at, along, axis) for axis in line.T])
        x, y = np.rint(self.pixels(points)).clip(0, _SIDE - 1).astype(np.intp).T
        if shown[y, x].all():
            yield line
            return
        for start, end in np.flatnonzero(np.diff(np.r_[False, shown[y, x], False])).reshape(-1, 2):
            if (at[end - 1] - at[start]) * self.scale > 2 * _TOUCHING:
                between = (along > at[start]) & (along < at[end - 1])
                yield np.vstack([points[start], line[between], points[end - 1]])


def _pieces(ink: Mask) -> Iterator[Mask]:
    count, labels = cv2.connectedComponents(ink.view(np.uint8))
    if count > _MAX_PIECES:
        raise InputError(f"it has over {_MAX_PIECES} separate filled shapes", "too_large")
    return (labels == label for label in range(1, count))


def _pen_radius(along_skeleton: NDArray[Any]) -> float | None:
    """Half the width that a piece keeps for longest, or None if no part is long and even like a line."""
    depths = np.sort(along_skeleton)
    slack = 0.12 * depths + 0.6
    runs = np.searchsorted(depths, depths + slack, "right") - np.searchsorted(depths, depths - slack)
    runs[(runs < 4 * depths + 10) | (2 * depths > _WIDEST_LINE)] = 0
    if not runs.any():
        return None
    best = runs.argmax()
    return float(np.median(depths[np.abs(depths - depths[best]) <= slack[best]]))


def _centre_lines(skeleton: Mask, depth: NDArray[Any], radius: float) -> list[Stroke]:
    """Where lines cross, ink lies up to two radii deep. Only a deeper part is solid and gets an outline."""
    _, parts = cv2.connectedComponents((depth > 1.15 * radius + 1).view(np.uint8))
    solid = np.isin(parts, np.unique(parts[depth > 2 * radius + 2]))
    rest = skeleton & ~solid
    rest &= ~_stubs(rest, skeleton & (_neighbours(skeleton) == 1), _grown(solid, 1), depth, 2)
    lines = trace(rest.view(np.uint8)) if rest.any() else []
    return [_simplified(line * centre_line.GRID) for line in lines] + _outlines(solid)


def _without_spurs(skeleton: Mask, depth: NDArray[Any]) -> Mask:
    """Thinning grows a branch towards each corner and bump, which reaches no further than the line's edge."""
    for _ in range(2):
        neighbours = _neighbours(skeleton)
        forks = skeleton & (neighbours > 2)
        spurs = _stubs(skeleton & ~forks, skeleton & (neighbours == 1), _grown(forks, 1), depth, 1.2)
        if not spurs.any():
            break
        skeleton = skeletonize(skeleton & ~spurs)
    return skeleton


def _stubs(branches: Mask, tips: Mask, roots: Mask, depth: NDArray[Any], longest: float) -> Mask:
    """The branches from a root to a tip that are no longer than `longest` times their greatest depth."""
    count, labels = cv2.connectedComponents(branches.view(np.uint8))
    on = labels[branches].astype(np.intp)
    deepest = np.zeros(count)
    np.maximum.at(deepest, on, depth[branches])
    short = np.flatnonzero(np.bincount(on, minlength=count) <= longest * deepest + 2)
    loose = np.intersect1d(labels[tips & branches], labels[roots & branches])
    return np.isin(labels, np.intersect1d(short, loose))


def _neighbours(skeleton: Mask) -> NDArray[Any]:
    """For a pixel of the skeleton, how many of the eight around it are too."""
    return cv2.boxFilter(skeleton.view(np.uint8), -1, (3, 3), normalize=False) - skeleton.view(np.uint8)


def _outlines(piece: Mask) -> list[Stroke]:
    contours = cv2.findContours(piece.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return [_closed(_simplified(np.asarray(contour).reshape(-1, 2))) for contour in contours]


def _simplified(line: NDArray[Any]) -> Stroke:
    """Without the steps that pixels leave."""
    closed = len(line) > 8 and bool(np.abs(line[0] - line[-1]).max() < 2)
    fewer = np.asarray(cv2.approxPolyDP(line.astype(np.float32), 1.3, closed), np.float64).reshape(-1, 2)
    return _closed(fewer) if closed else fewer


def _closed(line: Stroke) -> Stroke:
    return line if np.allclose(line[0], line[-1], 0, 1e-9) else np.vstack([line, line[0]])


def _depth(piece: Mask) -> NDArray[Any]:
    return cv2.distanceTransform(piece.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)


def _grown(mask: Mask, pixels: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0
