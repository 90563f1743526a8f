from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from airglyph.classroom import right_of_way
from airglyph.classroom.right_of_way import SHORT_STEPS, RightOfWay


@pytest.mark.parametrize(
    ("awaited", "steps", "waits"),
    [(True, SHORT_STEPS, False), (True, SHORT_STEPS + 1, True), (False, 0, True)],
)
def test_a_long_or_unawaited_reading_waits_for_a_short_awaited_one(monkeypatch, awaited, steps, waits):
    monkeypatch.setattr(right_of_way, "_LONGEST_WAIT_S", 60)
    way = RightOfWay()

    def read():
        with way.reading(lambda: awaited) as give_way:
            for _ in range(steps):
                give_way(1)

    with ThreadPoolExecutor(1) as worker:
        with way.reading(lambda: True):
            other = worker.submit(read)
            assert bool(wait([other], 0.1 if waits else 30).not_done) == waits
        other.result(30)


def test_no_reading_waits_for_ever():
    way = RightOfWay()

    def read():
        with way.reading(lambda: False):
            return "read"

    with ThreadPoolExecutor(1) as worker, way.reading(lambda: True):
        assert worker.submit(read).result(30) == "read"
