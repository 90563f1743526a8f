from contextlib import suppress

import msgpack
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from airglyph_protocol.codec import decode_request, encode, read_id
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_MESSAGE_BYTES, MAX_POINTS
from airglyph_protocol.messages import Error, Recognize

ids = st.none() | st.integers(-(2**63), 2**64 - 1) | st.text(max_size=64)
points = st.lists(st.floats(allow_nan=False), min_size=2, max_size=3)
requests = st.builds(
    Recognize, ids, st.lists(st.lists(points, max_size=4), max_size=3), st.none() | st.binary()
)
values = st.recursive(
    ids | st.booleans() | st.floats() | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text() | st.binary(), inner, max_size=3),
    max_leaves=8,
)


def assert_answerable(frame):
    """Decoding raises nothing but InputError, and whatever id is found can be sent back."""
    with suppress(InputError):
        request = decode_request(frame)
        assert request.id == read_id(frame)
        request.drawing()
    assert msgpack.unpackb(encode(Error(read_id(frame), "code", "text")))["id"] == read_id(frame)


@given(requests)
def test_a_request_survives_the_wire(request):
    assert decode_request(encode(request)) == request


@given(st.binary(max_size=60))
def test_any_bytes_can_be_answered(frame):
    assert_answerable(frame)


@given(st.dictionaries(st.sampled_from(["id", "strokes", "image", "other", b"id"]), values))
def test_any_values_in_the_fields_can_be_answered(fields):
    assert_answerable(msgpack.packb({"type": "recognize", **fields}))


def test_every_change_of_one_byte_can_be_answered():
    frame = encode(Recognize("a", [[[1.0, 2.0]]], b"png"))
    for position in range(len(frame)):
        for byte in range(256):
            assert_answerable(frame[:position] + bytes([byte]) + frame[position + 1 :])


def test_a_message_cut_anywhere_is_refused():
    frame = encode(Recognize(7, [[[1.0, 2.0]]], b"png"))
    for length in range(len(frame)):
        with pytest.raises(InputError, match="cut short"):
            decode_request(frame[:length])


def test_the_largest_drawing_passes():
    stroke = np.arange(MAX_POINTS * 3.0).reshape(-1, 3)
    (received,) = decode_request(encode(Recognize.of(Drawing((stroke,))))).drawing().strokes
    np.testing.assert_array_equal(received, stroke)


@pytest.mark.parametrize(
    "fields",
    [
        {"strokes": [[[0, 0]] * (MAX_POINTS + 1)]},
        {"strokes": [[[0, 0]] * (MAX_POINTS // 2 + 1)] * 2},
        {"image": bytes(MAX_MESSAGE_BYTES)},
        {"other": [[0] * MAX_POINTS] * 11},
        {"other": dict.fromkeys(map(str, range(1001)))},
    ],
    ids=["one stroke", "all strokes", "bytes", "values", "keys"],
)
def test_input_past_a_limit_is_refused_and_its_id_is_still_read(fields):
    frame = msgpack.packb({"type": "recognize", **fields, "id": 5})
    with pytest.raises(InputError) as refusal:
        decode_request(frame).drawing()
    assert (refusal.value.code, read_id(frame)) == ("too_large", 5)
