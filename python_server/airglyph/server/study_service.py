"""What `airglyph study run` offers: one study, and no recognition that could bias a drawing."""

from collections.abc import Callable

from airglyph.classroom.roles import Caller
from airglyph.classroom.study_room import StudyRoom
from airglyph.server.research import Research
from airglyph.server.service import Transport
from airglyph_capture.study_store import StudyStore
from airglyph_protocol.codec import decode_request
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import BoardRequest, Request, ResearchRequest


class StudyService:
    """A `Service`."""

    def __init__(self, store: StudyStore, transport: Transport, clock: Callable[[], float]) -> None:
        self.room = StudyRoom(store, transport, clock)
        self._research = Research(transport, store.dataset.path.parents[1], store.dataset.name)

    def take(
        self, client: bytes, number: int, frame: bytes, kind: type[Request] | None, caller: Caller
    ) -> None:
        caller = self.room.vet(client, kind, caller)
        request = decode_request(frame)
        if isinstance(request, ResearchRequest):
            self._research.take(client, number, request, len(frame))
            return
        if not isinstance(request, BoardRequest):
            raise InputError("this server runs a study, so it recognises and learns nothing", "in_study")
        self.room.take(client, number, request, len(frame), caller)
