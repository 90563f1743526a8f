import numpy as np
import pytest

from airglyph.libraries.fitting import simulate
from airglyph.libraries.library import load_library
from airglyph.pretraining.batches import VIEWS, batches, family
from airglyph.recognizers.kernel_elm.encoder import Encoder, in_poses
from airglyph.recognizers.kernel_elm.poses import POSES, posed
from airglyph_protocol.errors import InputError


@pytest.fixture(scope="module")
def characters():
    return simulate(load_library("digits"), VIEWS, seed=1)


def test_batches_are_inked_and_follow_their_seed(characters):
    first, again, other = (next(batches(characters, np.random.default_rng(seed))) for seed in (0, 0, 1))
    assert first.shape == (40, VIEWS, 57, 57)
    assert first.any(axis=(2, 3)).all()
    assert (first == again).all()
    assert (first != other).any()


def test_too_few_characters_are_refused(characters):
    with pytest.raises(InputError, match="labels or more"):
        next(batches(characters[:VIEWS], np.random.default_rng(0)))


def test_a_few_steps_give_an_encoder_that_treats_all_poses_alike(characters, monkeypatch):
    pytest.importorskip("torch", reason="PyTorch is an optional extra")
    pytest.importorskip("onnx", reason="ONNX is an optional extra")
    from airglyph.pretraining import recipe

    monkeypatch.setattr(recipe, "_PROJECTION_FAMILIES", 40)
    encoder = Encoder(np.frombuffer(recipe.pretrain(characters, steps=3, seed=0), np.uint8))
    pictures = family(np.random.default_rng(5))[:, 0]
    expected = in_poses(encoder(pictures))
    for pose in range(POSES):
        np.testing.assert_allclose(encoder(posed(pictures, pose).copy()), expected[:, pose], atol=0.02)
