from contextlib import suppress

import msgpack
import pytest

from airglyph_capture.recording import (
    Received,
    Recorder,
    Sent,
    ServedBy,
    is_recording,
    read_entries,
    read_header,
)
from airglyph_protocol.errors import InputError

ORIGIN = ServedBy("technical", {"hidden": [5, 9]})


@pytest.fixture
def recording(tmp_path):
    path = tmp_path / "new" / "lesson.rec"
    with Recorder(path, ORIGIN) as recorder:
        recorder.received(1, b"a", [b"one"])
        recorder.received(2, b"b", [b"two", b"frames"])
        recorder.sent(None, b"a", b"event")
        recorder.sent(2, b"b", b"reply")
    return path


def test_entries_come_back_in_order_with_their_clients(recording):
    entries = list(read_entries(recording))
    times = [entry.t_ms for entry in entries]
    assert entries == [
        Received(1, times[0], b"a", [b"one"]),
        Received(2, times[1], b"b", [b"two", b"frames"]),
        Sent(None, times[2], b"a", b"event"),
        Sent(2, times[3], b"b", b"reply"),
    ]
    assert times == sorted(times)
    assert read_header(recording).served_by == ORIGIN


def test_format_1_stays_readable(tmp_path):
    values = [
        "airglyph-recording",
        {"version": 1, "protocol": 1, "served_by": {"library": None, "method": {}, "model": "/m"}},
        {"type": "received", "number": 1, "t_ms": 2.0, "client": b"c", "frames": [b"q"]},
        {"type": "sent", "answers": 1, "t_ms": 3.0, "client": b"c", "frame": b"r"},
    ]
    (path := tmp_path / "old").write_bytes(b"".join(map(msgpack.packb, values)))
    assert read_header(path).served_by.model == "/m"
    assert list(read_entries(path)) == [Received(1, 2.0, b"c", [b"q"]), Sent(1, 3.0, b"c", b"r")]


def test_a_cut_last_entry_is_passed_over_with_a_warning(recording, caplog):
    whole, entries = recording.read_bytes(), list(read_entries(recording))
    assert not caplog.text
    for cut in range(1, 40):
        recording.write_bytes(whole[:-cut])
        assert list(read_entries(recording)) == entries[:-1]
    assert "no whole entry" in caplog.text


def test_an_earlier_recording_is_never_overwritten(recording):
    before = recording.read_bytes()
    with pytest.raises(InputError, match="already exists"):
        Recorder(recording, ORIGIN)
    assert recording.read_bytes() == before


@pytest.mark.parametrize("used", [False, True])
def test_a_failure_removes_only_a_recording_with_nothing_in_it(tmp_path, used):
    with suppress(InputError), Recorder(tmp_path / "r", ORIGIN) as recorder:
        if used:
            recorder.received(1, b"a", [b"one"])
        raise InputError("failed")
    assert (tmp_path / "r").exists() == used


def test_a_newer_format_is_refused(recording):
    recording.write_bytes(recording.read_bytes().replace(b"version\x01", b"version\x02"))
    with pytest.raises(InputError, match=r"lesson\.rec.*format 2.*upgrade"):
        list(read_entries(recording))


def test_another_kind_of_file_is_told_apart(recording, tmp_path):
    (other := tmp_path / "drawings.jsonl").write_text('{"strokes": []}')
    assert [is_recording(path) for path in (recording, other, tmp_path)] == [True, False, False]
    with pytest.raises(InputError, match="not a recording"):
        read_header(other)


def test_damage_anywhere_raises_nothing_but_an_error_naming_the_file(recording):
    whole, refusals = recording.read_bytes(), []
    for position in range(len(whole)):
        for byte in b"\x00\x91\xc1\xdd":
            recording.write_bytes(whole[:position] + bytes([byte]) + whole[position + 1 :])
            try:
                list(read_entries(recording))
            except InputError as error:
                refusals.append(str(error))
    assert len(refusals) > len(whole)
    assert all(refusal.startswith(str(recording)) for refusal in refusals)
