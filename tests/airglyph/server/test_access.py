import logging
import socket
import threading
from typing import get_args

import msgpack
import pytest

from airglyph.classroom.board_figure import Figure
from airglyph.classroom.roles import OPEN_TO_STUDENTS
from airglyph.server import quotas
from airglyph.server.network import ranked_addresses
from airglyph_capture.recording import Received, Recorder, ServedBy, read_entries
from airglyph_protocol import joining
from airglyph_protocol.client import Client
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Request

TYPES = sorted({kind.__struct_config__.tag for kind in get_args(Request)} - {"sign_in", "points"})
INK = [[[0, 0], [1, 1]]]


@pytest.mark.parametrize("code", [None, "", "00000-00000"])
def test_without_the_code_no_message_reaches_the_service(open_school, carrier, code, tmp_path):
    with Recorder(tmp_path / "r", ServedBy()) as recorder:
        client = open_school(True, recorder).connect(carrier)
        if code is not None:
            assert client.ask("sign_in", code=code, key="k") == "wrong_code"
        client.send("points", stroke="s", start=0, points=[[0, 0]])
        answers = {type: client.ask(type, id="1", protocol=1, writer="w") for type in [*TYPES, "later"]}
        assert set(answers.values()) == {"sign_in_needed"}
        client.write(client.framed(b"\xc1"))
        assert client.reply()["code"] == "sign_in_needed"
    assert not [entry for entry in read_entries(tmp_path / "r") if isinstance(entry, Received)]


@pytest.mark.parametrize("role", ["teacher", "student"])
def test_a_code_gives_its_role_however_it_is_typed(lan, carrier, role):
    client = lan.connect(carrier)
    client.send("sign_in", id=1, code=joining.show_code(lan.credentials.codes()[role]).lower(), key="k")
    client.send("recognize", strokes=[[[x, 1] for x in range(2000)]])  # too large for a stranger
    assert client.reply() == {"type": "signed_in", "id": 1, "role": role, "writer": joining.writer_id("k")}
    assert client.reply()["type"] == "candidates"


def test_a_student_is_refused_each_of_a_teachers_actions(lan, carrier):
    teacher, student = lan.joined(carrier), lan.joined(carrier, "student")
    teacher.send("teach", label="rise", strokes=INK)
    lesson = teacher.reply()["lesson"]
    actions = [
        ("lock", {"locked": True}),
        ("lock", {"locked": False}),
        ("clear", {}),
        ("teach", {"label": "vee", "strokes": INK}),
        ("forget", {"lessons": [lesson]}),
        ("remove_member", {"writer": student.writer}),
        ("admit", {"writer": student.writer}),
    ]
    whole = [*actions, ("use_library", {"library": "digits"}), ("teach_ink", {"label": "vee"})]
    for number, (type, fields) in enumerate(whole):
        assert student.ask(type, id=f"s{number}", **fields) == "forbidden", type
    for type in set(TYPES) - OPEN_TO_STUDENTS:
        assert student.ask(type, id=type) == "forbidden", type
    assert student.ask("hello", protocol=1, writer=student.writer, board="new", role="teacher") == "forbidden"
    for number, (type, fields) in enumerate(actions):
        assert teacher.ask(type, id=f"t{number}", **fields) in ("done", "taught"), type


def test_a_student_cannot_act_as_another_writer(lan, carrier):
    other, student = lan.joined(carrier).writer, lan.signed_in(carrier, "student")
    asked = {
        "hello": {"protocol": 1},
        "recognize": {"strokes": INK},
        "teach": {"label": "flat", "strokes": INK},
    }
    for type, fields in asked.items():
        assert student.ask(type, writer=other, **fields) == "forbidden", type
        assert student.ask(type, writer=student.writer, **fields) in ("welcome", "candidates", "taught")
    impostor = lan.signed_in(carrier, "student", key=other)
    assert impostor.ask("hello", protocol=1, writer=other) == "forbidden"


def test_a_student_cannot_name_another_writer_by_giving_the_key_twice(lan, carrier):
    other, student = lan.joined(carrier), lan.signed_in(carrier, "student")
    pairs = ["type", "teach", "writer", student.writer, "label", "flat", "strokes", INK]
    student.write(student.framed(b"\x85" + b"".join(map(msgpack.packb, [*pairs, "writer", other.writer]))))
    assert student.reply().get("code") == "bad_message"
    other.send("lessons")
    assert other.reply()["lessons"] == []


def test_a_students_waiting_jobs_go_with_their_connection(lan, carrier, monkeypatch):
    started, release = [], threading.Event()
    monkeypatch.setattr(Figure, "export", lambda *_: started.append(release.wait(10)) or b"")
    teacher, student = lan.joined(carrier), lan.joined(carrier, "student")
    for _ in range(20):
        student.send("export", board="main", format="svg")
    assert student.ask("boards") == "board_list"
    student.close()
    assert lan.has_members(teacher)
    release.set()
    for _ in range(20):  # clients take turns, so the student's would have had theirs
        assert teacher.ask("export", board="main", format="svg") == "file"
    assert len(started) <= 21


def test_signing_in_again_as_someone_else_ends_the_session(lan, carrier):
    client = lan.joined(carrier)
    assert client.ask("sign_in", code=lan.credentials.codes()["student"], key="k") == "signed_in"
    assert client.ask("undo", id="1") == "no_session"


def test_guessing_is_slowed_down_across_connections_and_ports(lan):
    lan.signed_in("zmtp", "student", key="known")
    carriers = ["zmtp", "websocket"] * 3
    answers = [lan.connect(carrier).ask("sign_in", code="0" * 10, key="k") for carrier in carriers]
    assert answers == ["wrong_code"] * 5 + ["slow_down"]
    assert lan.connect("zmtp").ask("sign_in", code=lan.credentials.codes()["teacher"], key="k") == "slow_down"
    lan.signed_in("websocket", "student", key="known")


def test_new_codes_cut_off_those_who_had_the_old(lan, carrier):
    old, client = lan.credentials.codes()["student"], lan.joined(carrier)
    lan.credentials.renew_codes()
    assert client.is_cut_off()
    assert lan.connect(carrier).ask("sign_in", code=old, key="k") == "wrong_code"
    assert lan.has_members(lan.joined(carrier))


@pytest.mark.parametrize("lan", [False, True])
def test_codes_and_keys_reach_no_log_or_recording(open_school, carrier, lan, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with Recorder(tmp_path / "r", ServedBy()) as recorder:
        school = open_school(lan, recorder)
        code, key = school.credentials.codes()["teacher"] if lan else "ABCDEFGHJKMN", "secret-key"
        client = school.signed_in(carrier, key=key)
        assert client.ask("sign_in", code=code, key=key) == "signed_in"
        assert client.ask("sign_in", code=code, key=[key]) == "bad_message"
        client.write(client.framed(msgpack.packb([{"type": "sign_in", "code": code, "key": key}])))
        assert client.reply()["code"] == "bad_message"
        assert school.connect("http", f"/?code={code}").status == 200
        assert school.connect("http", f"/ code={code}").status == 400
        assert client.ask("recognize", strokes=INK) == "candidates"
    kept = (tmp_path / "r").read_bytes().decode("latin-1") + caplog.text
    assert "recognize" in kept
    assert code not in kept
    assert key not in kept


def test_research_stays_out_of_recordings(open_school, tmp_path):
    with Recorder(tmp_path / "r", ServedBy()) as recorder:
        client = open_school(False, recorder).connect("websocket")
        assert [client.ask("datasets"), client.ask("lessons")] == ["dataset_list", "lesson_list"]
    kept = (tmp_path / "r").read_bytes()
    assert (b"dataset" in kept, b"lesson_list" in kept) == (False, True)


def test_neither_port_speaks_without_tls(lan):
    for port in (lan.ports.port, lan.ports.web_port):
        for opening in (b"GET / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n", b"\xff" + bytes(8) + b"\x7f\x03\x01"):
            with socket.create_connection(("127.0.0.1", port), 10) as plain:
                plain.sendall(opening)
                assert plain.recv(1) in (b"", b"\x15")  # closed, or a TLS alert


def test_both_ports_show_the_certificate_that_the_link_pins(lan, carrier):
    assert joining.fingerprint(lan.connect(carrier).socket.getpeercert(True)) == lan.credentials.pin
    link = lan.credentials.link("student", "127.0.0.1", lan.ports.port, lan.ports.web_port).url()
    with Client(link) as client:
        assert client.recognize(INK).candidates
    with Client(link.replace(lan.credentials.pin.hex(), "0" * 64)) as client, pytest.raises(InputError) as no:
        client.recognize(INK)
    assert no.value.code == "wrong_certificate"


def test_a_stranger_has_little_time_even_if_it_never_shakes_hands(lan, carrier, monkeypatch):
    member = lan.signed_in(carrier)
    stranger = lan.connect(carrier)
    with socket.create_connection(stranger.socket.getpeername(), 10) as silent:
        monkeypatch.setattr(quotas, "STRANGER_S", 0.05)
        assert silent.recv(1) == b""
    assert stranger.is_cut_off()
    assert member.ask("recognize", strokes=INK) == "candidates"


def test_a_browser_that_is_slow_to_end_its_tls_does_not_stop_the_watch_on_strangers(lan, monkeypatch):
    leaver = lan.signed_in("websocket")
    leaver.write(leaver.header(0, first=0x88))
    assert leaver.is_cut_off()
    monkeypatch.setattr(quotas, "STRANGER_S", 0.6)  # several sweeps
    stranger = lan.connect("zmtp")
    stranger.socket.settimeout(5)
    assert stranger.is_cut_off()


def test_only_a_whole_probe_is_answered(lan):
    with socket.socket(type=socket.SOCK_DGRAM) as headset:
        headset.settimeout(10)
        for datagram in (b"airglyph?1", joining.PROBE + b" ", joining.PROBE):
            headset.sendto(datagram, ("127.0.0.1", lan.ports.port))
        assert joining.read_answer(headset.recv(100)) == lan.ports.port
        headset.settimeout(0.05)
        with pytest.raises(TimeoutError):
            headset.recv(100)


def test_the_address_offered_first_is_that_of_a_real_network():
    interfaces = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.4", "Wi-Fi": "192.168.1.7"}
    assert ranked_addresses([*interfaces.items()]) == ["192.168.1.7", "172.17.0.1", "169.254.3.4"]
    assert ranked_addresses([("lo", "127.0.0.1")]) == ["127.0.0.1"]
