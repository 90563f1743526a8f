"""Exporting drawings in any format: turned upright, as images, split by writer, and with a dataset card."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from airglyph.curation.export_card import Tally, card_text
from airglyph.curation.export_splits import SPLITS, named_shares, split_by_writer
from airglyph.progress import track
from airglyph_capture import formats
from airglyph_capture.atomic import draft_folder, move_into_place
from airglyph_capture.formats import Format
from airglyph_capture.image_folder import new_folder, write_folder
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError


@dataclass(frozen=True)
class Exported:
    """`parts` gives the number of drawings in each file or folder that was written."""

    parts: dict[Path, int]
    card: Path | None

    @property
    def drawings(self) -> int:
        return sum(self.parts.values())


def export(
    drawings: Iterable[Drawing],
    path: str | Path,
    *,
    upright: bool = False,
    images: bool = False,
    splits: str | Sequence[float] | None = None,
    seed: int = 0,
    card: Mapping[str, Any] | None = None,
) -> Exported:
    """Write `drawings`, in one pass and with progress, in the format that `path` ends in.

    Nothing is written unless all is. Raises `InputError`, or `OSError` if the disk refuses.

    Parameters
    ----------
    path : a file, or a new or empty folder for images.
    upright : turn each drawing back by its prompt's `angle`. Refused if no drawing has one.
    images : give each drawing the paper's 64x64 image, from its screenshot or else its strokes. A `.mat`
        file always has them. Without it, a folder gets the screenshots, or plain pictures of the strokes.
    splits : shares of train, validation and test, as numbers or as typed ("70,15,15"), or of train and test
        ("80,20"). No writer is in two. `a.npz` becomes `a-train.npz` and so on, and a folder gets `train/`.
    seed : chooses each split's writers.
    card : also write a dataset card, as `a.card.md` or a folder's `README.md`. All keys are optional:
        `title`, `description`, `licence`, `credit`, `study` (the study file's text), `consent` (by default
        the study's), `excluded` (drawings left out, as a count by reason) and `relabelled` (a count).
    """
    path = Path(path)
    kind = formats.format_to_write(path)
    if images and kind not in (formats.JSON_LINES, formats.NPZ, formats.MATLAB, formats.FOLDER):
        raise InputError(f"{kind.name} holds no images; use .npz, .mat, .jsonl or a folder").at(str(path))
    images = images or kind == formats.MATLAB
    shares = None if splits is None else named_shares(splits)
    if shares and kind != formats.FOLDER:
        _refuse_stale_splits(path, kind, shares)

    tallies: dict[str, Tally] = {}
    with _staged(path, kind) as stage, ExitStack() as stack:
        parts: Mapping[str, Iterable[Drawing]] = {"": drawings}
        labels: set[str] = set()
        if shares:
            parts, labels = stack.enter_context(split_by_writer(drawings, shares, seed, stage))
        for split, part in parts.items():
            tallies[split] = Tally()
            steps = tallies[split].counting(track(part, f"Writing {split or 'drawings'}"))
            _write(steps, stage / _part_name(path, kind, split), kind, upright, images, labels)
        if not any(tally.drawings for tally in tallies.values()):
            raise InputError("there are no drawings to export")
        if upright and not any(tally.prompted for tally in tallies.values()):
            raise InputError('no drawing has the "angle" of a prompt, so none can be turned upright')
        card_name = "README.md" if kind == formats.FOLDER else f"{_stem(path, kind)}.card.md"
        if card is not None:
            names = {split: _part_name(path, kind, split) for split in tallies}
            details = {"title": _stem(path, kind), **{key: value for key, value in card.items() if value}}
            text = card_text(details, tallies, names, kind, upright=upright, images=images, seed=seed)
            (stage / card_name).write_text(text, "utf-8", "replace", "\n")

    home = path if kind == formats.FOLDER else path.parent
    counts = {home / _part_name(path, kind, split): tally.drawings for split, tally in tallies.items()}
    return Exported(counts, None if card is None else home / card_name)


def _write(
    drawings: Iterable[Drawing], path: Path, kind: Format, upright: bool, images: bool, labels: set[str]
) -> None:
    if not (upright or images or kind == formats.FOLDER):
        kind.write(drawings, path)
        return
    # These need OpenCV, which a plain export is spared.
    from airglyph.curation.export_images import BARE, bare_pixels, prepared
    from airglyph_capture.matlab import write_mat
    from airglyph_capture.npz import write_npz

    ready = partial(prepared, drawings, upright=upright, framed=images, pictured=kind == formats.FOLDER)
    if kind == formats.FOLDER:
        write_folder(ready(ending=".png"), path, labels)
    elif kind == formats.JSON_LINES:
        kind.write(ready(ending=".png"), path)
    elif images:
        (write_mat if kind == formats.MATLAB else write_npz)(ready(ending=BARE), path, bare_pixels)
    else:
        kind.write(ready(ending=None), path)


def _stem(path: Path, kind: Format) -> str:
    ending = next((ending for ending in kind.endings if path.name.lower().endswith(ending)), "")
    return path.name[: len(path.name) - len(ending)]


def _part_name(path: Path, kind: Format, split: str) -> str:
    """Relative to the export's folder."""
    if kind == formats.FOLDER:
        return split
    stem = _stem(path, kind)
    return f"{stem}-{split}{path.name[len(stem) :]}" if split else path.name


def _refuse_stale_splits(path: Path, kind: Format, shares: Mapping[str, float]) -> None:
    for split in SPLITS:
        if split not in shares and (stale := path.with_name(_part_name(path, kind, split))).exists():
            message = "it would be left beside the new splits and share their writers; remove or rename it"
            raise InputError(message).at(str(stale))


@contextmanager
def _staged(path: Path, kind: Format) -> Iterator[Path]:
    """A folder whose contents move into place only if the block ends well."""
    if kind == formats.FOLDER:
        with new_folder(path) as draft:
            yield draft
        return
    with draft_folder(path.parent) as draft:
        yield draft
        moves = {file: path.with_name(file.name) for file in draft.iterdir()}
        if folder := next((target for target in moves.values() if target.is_dir()), None):
            raise InputError("it is a folder; give the name of a file").at(str(folder))
        for file, target in moves.items():
            move_into_place(file, target)
