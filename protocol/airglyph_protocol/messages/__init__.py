"""The messages of the wire protocol, which protocol/README.md specifies. Import any of them from here.

Each module holds one topic and ends with its unions, which the codec and the handlers' type checks follow.
"""

# ruff: noqa: F403, F405

from typing import TypeAlias

from airglyph_protocol.fields import M as M
from airglyph_protocol.fields import Message as Message
from airglyph_protocol.fields import Name as Name
from airglyph_protocol.fields import Point as Point
from airglyph_protocol.fields import RequestId as RequestId
from airglyph_protocol.fields import checked as checked
from airglyph_protocol.messages.catalogue import *
from airglyph_protocol.messages.changes import *
from airglyph_protocol.messages.lessons import *
from airglyph_protocol.messages.outcomes import *
from airglyph_protocol.messages.recognition import *
from airglyph_protocol.messages.research import *
from airglyph_protocol.messages.sessions import *
from airglyph_protocol.messages.studies import *

SessionChange: TypeAlias = InkChange | PanelChange | ClassChange | StudyChange
BoardRequest: TypeAlias = SessionRequest | SessionChange
Request: TypeAlias = (
    RecognitionRequest | BoardRequest | LessonRequest | CatalogueRequest | ResearchRequest | SignIn
)
Reply: TypeAlias = (
    Done | Error | RecognitionReply | SessionReply | LessonReply | CatalogueReply | ResearchReply
)
