import numpy as np

from airglyph.ink.hand import Hand
from airglyph.ink.hand_plan import Template
from airglyph.ink.slips import with_slips
from airglyph_protocol.drawing import as_strokes

PLATES = Template(as_strokes([[[0, 0], [0, 9]], [[4, 0], [4, 9]]]))


def test_slips_add_ink_near_the_drawing_and_take_none_away():
    rng, unchanged = np.random.default_rng(0), 0
    for _ in range(200):
        strokes = Hand().draw(PLATES, rng)
        slipped = with_slips(strokes, rng)
        before, after = np.vstack(strokes), np.vstack(slipped)
        np.testing.assert_array_equal(after[: len(before)], before)
        assert np.ptp(after[:, :2], axis=0).max() < 1.5 * np.ptp(before[:, :2], axis=0).max()
        unchanged += list(map(len, slipped)) == list(map(len, strokes))
    assert 50 < unchanged < 100
