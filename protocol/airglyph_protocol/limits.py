"""Sizes past which input is refused. Each is far above real use."""

MAX_STROKES = 2_000
"""Strokes in one drawing."""

MAX_POINTS = 100_000
"""Points in one drawing: 18 minutes of ink at 90 Hz."""

MAX_LINE_STROKES = 200
"""Strokes in one line of symbols."""

MAX_MESSAGE_BYTES = 16 * 2**20
"""One encoded message, one line of a drawings file, or one image file."""

MAX_IMAGE_PIXELS = 25_000_000
"""Width times height of an image. A 1024x768 screenshot has 786,432."""

MAX_LABEL_LENGTH = 200
"""Characters in a label or a writer's name."""

MAX_MESSAGE_VALUES = 1_000_000
"""Array items and map entries in one message, at any depth. A drawing of `MAX_POINTS` has 400,000."""

MAX_MAP_ENTRIES = 1_000
"""Keys in one map of a message."""

MAX_ID_LENGTH = 64
"""Characters in a request's id, where it is a string."""

MAX_PENDING_STROKES = 500
"""Strokes in one writer's pending ink, which may also hold no more than `MAX_POINTS`."""

MAX_BOARD_ITEMS = 20_000
"""Strokes and symbols on one board."""

MAX_BOARD_POINTS = 2_000_000
"""Points in the strokes and symbols on one board: six hours of ink at 90 Hz."""

MAX_STUDENT_ITEMS = 4_000
MAX_STUDENT_POINTS = 400_000
"""One student's share of a board: over an hour of ink at 90 Hz."""

TEACHERS_ITEMS = 4_000
TEACHERS_POINTS = 400_000
"""The last of a board's room, which only teachers can fill."""

MAX_BOARDS = 1_000
"""Boards in one store."""

MAX_SESSIONS = 256
"""Connections that have said hello."""

MAX_UNDO = 200
"""Changes that one writer can take back on one board."""

MAX_RUB_POINTS = 2_000
"""Points in the path of one `rub`: over 20 seconds at 90 Hz."""

MAX_LESSON_BYTES = 2**20
"""One `teach` message, or the ink of one lesson at 24 bytes a point."""

MAX_SHARED_LESSONS = 500
"""Lessons that count for everyone, in one library or model."""

MAX_SHARED_LESSON_BYTES = 64 * 2**20
"""The drawings of those lessons."""

MAX_HABITS = 50
"""Lessons of one writer, in one library or model. A new one displaces the oldest."""

MAX_LISTED_LESSONS = 500
"""Lessons in one `lesson_list`."""

MAX_TRIAL_POINTS = 20_000
"""Points in one trial of a study: over three minutes of ink at 90 Hz. With its poses it fits one message."""

MAX_TRIAL_IMAGE_BYTES = 3 * 2**20
"""A trial's screenshot. One of 1024x768 takes 2.3 MiB even if it does not compress."""

MAX_ROWS = 1_000
"""Datasets, participants or labels in one reply, and drawings in one `curate`."""

MAX_FLAGGED = 48
"""Drawings in one `flagged_list`."""
