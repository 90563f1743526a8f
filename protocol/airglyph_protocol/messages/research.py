"""The messages by which a researcher follows and curates a server's datasets."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from airglyph_protocol.events import Polyline
from airglyph_protocol.fields import Message, Name, Number, RequestId, Text
from airglyph_protocol.limits import MAX_ROWS


class Datasets(Message, frozen=True, tag="datasets"):
    """Asks which datasets the server's data folder holds."""

    id: RequestId = None


class DatasetSummary(Struct, frozen=True, omit_defaults=True):
    """All but `excluded` count what is in use. `error` says why the dataset cannot be opened."""

    dataset: str
    drawings: int
    excluded: int
    writers: int
    labels: int
    title: str | None = None
    study: bool = False
    running: bool = False
    error: str | None = None


class DatasetList(Message, frozen=True, tag="dataset_list"):
    id: RequestId
    datasets: list[DatasetSummary]


class Progress(Message, frozen=True, tag="progress", kw_only=True):
    """Asks how far a dataset and its participants have come."""

    id: RequestId = None
    dataset: Name


class ParticipantRow(Struct, frozen=True):
    """Counts of trials, which include practice."""

    participant: str
    done: int
    skipped: int
    total: int
    repeated: int
    hand: str
    state: Literal["seated", "left", "finished"]


class LabelCount(Struct, frozen=True):
    label: str
    drawings: int


class Picture(Struct, frozen=True, omit_defaults=True):
    """A drawing under its present label: upright `lines` in the unit square, a JPEG `image`, or neither."""

    number: int
    label: str | None = None
    writer: str | None = None
    lines: list[Polyline] | None = None
    image: bytes | None = None


class ProgressList(Message, frozen=True, tag="progress_list"):
    """The answer to `Progress`. `labels` has the rarest first, and `latest` the newest."""

    id: RequestId
    summary: DatasetSummary
    participants: list[ParticipantRow]
    labels: list[LabelCount]
    latest: list[Picture]


class Flagged(Message, frozen=True, tag="flagged", kw_only=True):
    """Asks for the flagged and the curated drawings numbered above `after`: all, or those of one `kind`."""

    id: RequestId = None
    dataset: Name
    after: Number | None = None
    kind: Name | None = None


class Doubt(Struct, frozen=True, omit_defaults=True):
    """One flag. A duplicate has its `original`, and a probable mislabelling the `likelier` label."""

    kind: str
    reason: str
    original: Picture | None = None
    likelier: str | None = None


class FlaggedDrawing(Struct, frozen=True, omit_defaults=True):
    """`stored_label` is the one that it came with, and `excluded` the reason, if it is."""

    picture: Picture
    flags: list[Doubt]
    stored_label: str | None = None
    excluded: str | None = None


class KindCount(Struct, frozen=True):
    kind: str
    drawings: int


class Model(Struct, frozen=True):
    """What a study showed for a label, upright in the unit square."""

    label: str
    lines: list[Polyline]


class FlaggedList(Message, frozen=True, tag="flagged_list"):
    """The answer to `Flagged`, by number. `models` are those of the labels that `drawings` name."""

    id: RequestId
    drawings: list[FlaggedDrawing]
    more: bool
    kinds: list[KindCount]
    models: list[Model]
    notes: list[str]


class Curate(Message, frozen=True, tag="curate", kw_only=True):
    """Changes all of these drawings or none. To `relabel` with no `label` brings the stored one back."""

    id: RequestId = None
    dataset: Name
    numbers: Annotated[list[Number], Meta(max_length=MAX_ROWS)]
    action: Literal["exclude", "include", "relabel"]
    label: Text | None = None
    reason: Annotated[str, Meta(max_length=10_000)] | None = None


ResearchRequest: TypeAlias = Datasets | Progress | Flagged | Curate
ResearchReply: TypeAlias = DatasetList | ProgressList | FlaggedList
