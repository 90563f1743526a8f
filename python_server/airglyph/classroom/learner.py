"""A recogniser with its stored lessons: shared ones for everyone, and habits for one writer each.

A change to what is shared is learned before it is stored, in three steps: plan an `Amendment`, `prepare`
it on any thread, then store and `adopt` it. Until that last step everyone keeps the old recogniser.
"""

import logging
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from airglyph.classroom.names import label_for
from airglyph.classroom.roles import TEACHER, Caller
from airglyph_capture.boards import BoardStore
from airglyph_capture.database import scrub, storage_errors
from airglyph_capture.lessons import UNNAMED, Example, StoredLessons
from airglyph_protocol import limits
from airglyph_protocol.candidates import CANDIDATE_COUNT, Recognition
from airglyph_protocol.drawing import Drawing, as_drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Done, Forget, Lesson, LessonList, Lessons, Taught, Teach, checked

if TYPE_CHECKING:
    from airglyph.recognizers.recognizer import Recognizer

MAX_WRITERS_IN_MEMORY = 64
"""Writers whose habits are held ready. Another's are learned again from the store when they next draw."""

_log = logging.getLogger(__name__)


class Amendment(NamedTuple):
    """A lesson to add or bring back, and the numbers of shared lessons to take back."""

    adding: Example | None = None
    dropping: frozenset[int] = frozenset()


@dataclass(frozen=True, eq=False)
class Shared:
    """The shared lessons, oldest first, and the recogniser that knows them."""

    examples: tuple[Example, ...]
    recognizer: "Recognizer"


class Prepared(NamedTuple):
    """What `amendment` makes of `basis`, or why it cannot be made."""

    amendment: Amendment
    basis: Shared
    outcome: Shared | Exception

    @property
    def shared(self) -> Shared:
        if isinstance(self.outcome, Exception):
            raise self.outcome
        return self.outcome


class Knowledge:
    """The lessons that counted for one writer at one moment. Any thread may ask for their recogniser."""

    def __init__(self, key: tuple[Shared, list[int]], start: "Recognizer", rest: Sequence[Example]) -> None:
        self.key = key
        self._state = start, rest

    @property
    def ready(self) -> bool:
        """Whether `recognizer` returns at once."""
        return not self._state[1]

    def recognizer(self) -> "Recognizer":
        recognizer = _learned(*self._state)
        self._state = recognizer, ()
        return recognizer


class Learner:
    """`base` and the lessons that `store` holds for `subject`. One thread may use it, `prepare` aside.

    With a method that cannot learn, lessons can still be listed and forgotten. `shared` is what
    `shared_from` has made of the stored lessons, which saves the time of learning them here.
    """

    def __init__(
        self, store: BoardStore, base: "Recognizer", subject: str = UNNAMED, shared: Shared | None = None
    ) -> None:
        self.store = store
        self.stored = StoredLessons(store.connection, subject)
        self.base = base
        self._learns = _can_learn(base)
        self._writers: OrderedDict[str, Knowledge] = OrderedDict()
        self._shared = shared or shared_from(base, self.stored.examples(self.stored.numbers(None)))

    @property
    def recognizer(self) -> "Recognizer":
        """Knows the shared lessons, and so every label and clean symbol."""
        return self._shared.recognizer

    def recognize(
        self, drawing_or_strokes: Any = None, image: bytes | None = None, *, writer: str | None = None
    ) -> Recognition:
        """As `Client.recognize`."""
        drawing = as_drawing(drawing_or_strokes, image)
        return self.knowledge(writer).recognizer().recognize(drawing, CANDIDATE_COUNT)

    def teach(
        self,
        label: str,
        drawing_or_strokes: Any = None,
        image: bytes | None = None,
        *,
        writer: str | None = None,
    ) -> int:
        """As `Client.teach`."""
        reply = self._carry_out(checked(Teach.of(label, as_drawing(drawing_or_strokes, image), writer)))
        assert isinstance(reply, Taught)
        return reply.lesson

    def lessons(self, writer: str | None = None) -> list[Lesson]:
        """As `Client.lessons`."""
        return self.stored.listed(writer)

    def forget(self, *lessons: int) -> None:
        """As `Client.forget`."""
        self._carry_out(checked(Forget(lessons=list(lessons))))

    @storage_errors()
    def knowledge(self, writer: str | None) -> Knowledge:
        """What counts for `writer` now, or for None what counts for everyone."""
        numbers = self.stored.numbers(writer)[-limits.MAX_HABITS :] if writer and self._learns else []
        key, start, known = (self._shared, numbers), self.recognizer, 0
        if not writer or not numbers:
            return Knowledge(key, start, ())
        knowledge = self._writers.pop(writer, None)
        if knowledge is None or knowledge.key != key:
            if knowledge and knowledge.ready and knowledge.key == (self._shared, numbers[:-1]):
                start, known = knowledge.recognizer(), len(numbers) - 1
            habits = self.stored.examples(numbers[known:])
            knowledge = Knowledge(key, start, [h for h in habits if self.recognizer.symbol(h.label)])
        self._writers[writer] = knowledge
        if len(self._writers) > MAX_WRITERS_IN_MEMORY:
            self._writers.popitem(last=False)
        return knowledge

    def release(self, writer: str) -> None:
        """Free the memory that holds a writer's habits ready. They stay in the store."""
        self._writers.pop(writer, None)

    def example(self, drawing: Drawing, name: str, writer: str | None = None) -> Example:
        """A lesson under the label that `name` stands for. Raises `InputError` if it cannot be one."""
        if not self._learns:
            self.base.taught(())  # raises, in the method's own words
        if not drawing.image and not any(map(len, drawing.strokes)):
            raise InputError("there is no ink to learn from", "empty_drawing")
        example = Example.of(drawing, label_for(name, self.recognizer.symbols_), writer)
        check_lesson_size(len(example.packed))
        if writer is not None and self.recognizer.symbol(example.label) is None:
            raise InputError(
                f"there is no symbol {example.label!r}; teach it with no writer first", "bad_label"
            )
        return example

    def note_habit(self, writer: str, label: str, drawing: Drawing, edit: int) -> None:
        """Store a correction that was made on a board, if the method can learn from it."""
        example = Example.of(drawing, label, writer)
        if self._learns and len(example.packed) <= limits.MAX_LESSON_BYTES:
            self.add(example, edit)

    def add(self, example: Example, edit: int | None = None) -> int:
        """Store a lesson. A habit past the limit displaces that writer's oldest."""
        lesson = self.stored.add(example, edit)
        if example.writer is not None:
            self.stored.remove(self.stored.numbers(example.writer)[: -limits.MAX_HABITS])
        return lesson

    def attempt(
        self, request: Teach | Forget, prepared: Prepared | None, caller: Caller = TEACHER
    ) -> Taught | Done | Amendment:
        """Store a request's effect and return its reply, or else return what to `prepare` first."""
        reply: Taught | Done
        with self.store.transaction():
            self._check_allowed(request, caller)
            if isinstance(request, Teach):
                example = self.example(request.drawing(), request.label, request.writer)
                if (lesson := self.stored.find(example)) is not None:
                    return Taught(request.id, lesson, example.label)
                amendment = Amendment(example)
            else:
                numbers = set(request.lessons)
                dropped = [e for e in self._shared.examples if e.lesson in numbers]
                amendment, lesson = Amendment(dropping=frozenset(e.lesson or 0 for e in dropped)), None
            if not prepared or not self.fits(prepared, amendment):
                return amendment
            shared = prepared.shared
            if isinstance(request, Teach):
                reply = Taught(request.id, lesson := self.add(example), example.label)
            else:
                self.stored.remove(request.lessons)
                gone = {e.label for e in dropped} - {symbol.label for symbol in shared.recognizer.symbols_}
                self.stored.remove_habits(gone if self._learns else ())
                reply = Done(request.id)
        self.adopt(shared, lesson)
        if isinstance(request, Forget) and self.recognizer.biometric and shared is not prepared.basis:
            scrub(self.store.connection)
        return reply

    @storage_errors()
    def page(self, request: Lessons) -> LessonList:
        count = limits.MAX_LISTED_LESSONS if request.count is None else request.count
        lessons = self.stored.listed(request.writer, request.before, count + 1)
        return LessonList(request.id, self.stored.subject, lessons[:count], len(lessons) > count)

    def prepare(self, amendment: Amendment) -> Prepared:
        """The slow step. It changes nothing and raises nothing, and any thread may take it."""
        basis = self._shared
        try:
            return Prepared(amendment, basis, self._amended(basis, amendment))
        except Exception as error:  # noqa: BLE001 - raised again where there is a request to answer
            return Prepared(amendment, basis, error)

    def fits(self, prepared: Prepared, amendment: Amendment) -> bool:
        """False if the lessons or the plan have changed since."""
        return prepared.basis is self._shared and prepared.amendment == amendment

    def adopt(self, shared: Shared, lesson: int | None) -> None:
        """Call once a prepared amendment is on disk, with the number that its new lesson got."""
        if shared is not self._shared:
            numbered = (e._replace(lesson=lesson) if e.lesson is None else e for e in shared.examples)
            self._shared = Shared(tuple(numbered), shared.recognizer)
            self._writers.clear()

    def _check_allowed(self, request: Teach | Forget, caller: Caller) -> None:
        if isinstance(request, Teach):
            caller.check_may_name(request.writer)
            if request.writer is None:
                caller.check_is_teacher("teach a symbol to everyone")
        elif any(w is None or w != caller.writer for w in self.stored.writers(set(request.lessons))):
            caller.check_is_teacher("forget shared lessons or others' habits")

    def _carry_out(self, request: Teach | Forget) -> Taught | Done:
        prepared = None
        while isinstance(result := self.attempt(request, prepared), Amendment):
            prepared = self.prepare(result)
        return result

    def _amended(self, basis: Shared, amendment: Amendment) -> Shared:
        adding, dropping = amendment
        if adding is None:
            kept = [example for example in basis.examples if example.lesson not in dropping]
            return basis if len(kept) == len(basis.examples) else shared_from(self.base, kept)
        if adding.writer is not None:
            basis.recognizer.taught([adding.drawing()])  # so that an unreadable habit is refused
            return basis
        examples = (*basis.examples, adding)
        size = sum(len(example.packed) for example in examples)
        if len(examples) > limits.MAX_SHARED_LESSONS or size > limits.MAX_SHARED_LESSON_BYTES:
            limit = f"{limits.MAX_SHARED_LESSONS:,} lessons or {limits.MAX_SHARED_LESSON_BYTES >> 20} MiB"
            raise InputError(f"no more than {limit} can be shared; forget some first", "lessons_full")
        if adding.lesson is not None:
            # Back in its old place, as a restart would have it: a label's first drawing is its clean symbol.
            return shared_from(self.base, sorted(examples, key=lambda example: example.lesson or 0))
        return Shared(examples, basis.recognizer.taught([adding.drawing()]))


def shared_from(base: "Recognizer", examples: Iterable[Example]) -> Shared:
    """Learns the lessons from scratch. Any thread may call it."""
    examples = tuple(examples)
    return Shared(examples, _learned(base, examples) if _can_learn(base) else base)


def check_lesson_size(size: int) -> None:
    if size > limits.MAX_LESSON_BYTES:
        raise InputError(
            f"a lesson of {size:,} bytes is over the limit of {limits.MAX_LESSON_BYTES:,}", "too_large"
        )


def _can_learn(recognizer: "Recognizer") -> bool:
    try:
        recognizer.taught(())
    except InputError:
        return False
    return True


def _learned(start: "Recognizer", examples: Sequence[Example]) -> "Recognizer":
    """A stored lesson that this model cannot take is passed over, and stays in the store."""
    if not examples:
        return start
    try:
        return start.taught([example.drawing() for example in examples])
    except InputError as error:
        if len(examples) == 1:
            _log.warning("passing over lesson %s: %s", examples[0].lesson, error)
            return start
    half = len(examples) // 2
    return _learned(_learned(start, examples[:half]), examples[half:])
