"""The research messages, which workers answer, each through a connection to the dataset of its own."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from airglyph.server.later import Later
from airglyph.server.service import Transport
from airglyph_capture.datasets import open_dataset
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import (
    DatasetList,
    Datasets,
    Done,
    Flagged,
    Progress,
    Reply,
    ResearchRequest,
)

if TYPE_CHECKING:
    from airglyph.curation.review import Findings

_CHECK_QUEUE = b"\0flagged"
"""One check runs at a time, so checks take one worker, share `_findings`, and hold up nothing else."""


class Research:
    """Over the datasets in `data_dir`, or none. `running` names the one that this server's study fills."""

    def __init__(self, transport: Transport, data_dir: Path | None, running: str | None = None) -> None:
        self._transport = transport
        self._data_dir = data_dir
        self._running = running
        self._findings: dict[str, Findings] = {}

    def take(self, client: bytes, number: int, request: ResearchRequest, size: int) -> None:
        """Raises `InputError` (`busy`) if there is no room to wait."""
        queue = _CHECK_QUEUE if isinstance(request, Flagged) else client
        Later(self._transport, queue, number, request.id).answer(size, partial(self._answer, request))

    def _answer(self, request: ResearchRequest) -> Reply:
        from airglyph.curation import overview, review  # slow to import, and most servers never need them

        if isinstance(request, Datasets):
            return DatasetList(
                request.id, overview.summaries(self._data_dir, self._running) if self._data_dir else []
            )
        if self._data_dir is None:
            raise InputError("this server has no data folder", "no_dataset")
        with open_dataset(request.dataset, self._data_dir) as dataset:
            if isinstance(request, Progress):
                return overview.progress(dataset, request, self._running)
            if isinstance(request, Flagged):
                findings = self._findings.get(dataset.name)
                if not findings or (request.after is None and findings.revision != dataset.revision()):
                    findings = self._findings[dataset.name] = review.Findings.of(dataset)
                return review.page(dataset, findings, request)
            review.curate(dataset, request)
        return Done(request.id)
