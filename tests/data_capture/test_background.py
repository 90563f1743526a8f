import pytest

from airglyph_capture.background import consume_in_background


def test_every_piece_is_consumed_in_order():
    seen = []
    consume_in_background(seen.append, range(100))
    assert seen == list(range(100))


@pytest.mark.parametrize("failing", [0, 2])
def test_a_failure_at_any_piece_is_raised_and_ends_the_work(failing):
    seen = []

    def write(piece):
        seen.append(piece)
        if piece == failing:
            raise OSError("the disk is full")

    with pytest.raises(OSError, match="full"):
        consume_in_background(write, range(3))
    assert seen[-1] == failing
