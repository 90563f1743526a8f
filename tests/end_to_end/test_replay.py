import json
import shutil
import subprocess
import sys

import msgspec
import pytest
from defusedxml import ElementTree

from airglyph.evaluation import replay as replay_module
from airglyph.evaluation.replay_file import replay_file
from airglyph.evaluation.replay_origin import describe_origin, find_origin
from airglyph.evaluation.replay_report import summarise, write_report
from airglyph.recognizers.methods import Method, Rule
from airglyph.recognizers.model_file import load_model, save_model
from airglyph.server.running import running_server
from airglyph_capture.recording import Recorder, ServedBy
from airglyph_protocol.candidates import Candidate
from airglyph_protocol.client import Client
from airglyph_protocol.codec import encode
from airglyph_protocol.errors import InputError
from airglyph_protocol.messages import Candidates, Error, Recognize


@pytest.fixture(scope="module")
def recording(tmp_path_factory, shapes_model, shapes):
    """A cross, a square and a tee from one client, then two bad requests from another."""
    path = tmp_path_factory.mktemp("recorded") / "lesson.rec"
    with (
        Recorder(path, describe_origin(shapes_model, "technical", Method())) as recorder,
        running_server(load_model(shapes_model), recorder) as address,
        Client(address) as writer,
        Client(address) as broken,
    ):
        for drawing in shapes[:3]:
            writer.recognize(drawing)
        broken.exchange([b"junk"])
        broken.exchange([b"", b"", encode(Recognize.of(shapes[0]))])
    return path


@pytest.fixture(scope="module")
def changed_model(tmp_path_factory, shapes):
    """Calls a tee by a name that is awkward for terminals and XML."""
    labels = [drawing.label.replace("tee", "<t>&\x1b[2J") for drawing in shapes]
    path = tmp_path_factory.mktemp("changed") / "changed.model"
    save_model(Method("deep-elm", hidden=(20, 200)).build().fit(shapes, labels), path)
    return path


def failures(report):
    suite = ElementTree.parse(report).find("testsuite")
    failed = [case.get("name") for case in suite if case.find("failure") is not None]
    assert (int(suite.get("tests")), int(suite.get("failures"))) == (len(suite), len(failed))
    return failed


def test_a_recording_replays_unchanged_against_what_served_it(airglyph_replay, recording):
    replay = airglyph_replay(recording)
    assert (len(replay.compared), replay.accuracy) == (5, 1)


def test_a_changed_answer_is_shown_and_fails_the_command(run_airglyph, recording, changed_model, tmp_path):
    result = run_airglyph("replay", recording, "--model", changed_model, "--junit", tmp_path / "junit.xml")
    assert (result.returncode, result.stderr) == (1, "")
    assert "Changed (1):\n  request 3: was tee" in result.stdout
    assert r"now <t>&\x1b[2J" in result.stdout
    assert "Changed only in lower ranks or by a tie (2)" in result.stdout
    assert "80.0% (4 of 5) as recorded" in result.stdout
    assert failures(tmp_path / "junit.xml") == ["accuracy", "request 3"]


def test_the_fixture_fails_a_test_below_the_minimum_accuracy(airglyph_replay, shapes_file, changed_model):
    with pytest.raises(pytest.fail.Exception, match=r"(?s)line 3: labelled tee.*66\.7% \(20 of 30\) top-1"):
        airglyph_replay(shapes_file, model=changed_model)


def test_mistakes_within_the_minimum_fail_nothing(airglyph_replay, shapes_file, changed_model, tmp_path):
    with running_server(load_model(changed_model)) as address:
        replay = airglyph_replay(shapes_file, address=address, min_accuracy=0.6)
    write_report(replay, tmp_path / "junit.xml")
    assert len(replay.misses) == 10
    assert failures(tmp_path / "junit.xml") == []


def test_replies_are_paired_by_request_and_those_of_circumstance_are_skipped(shapes_model, shapes, tmp_path):
    answer = load_model(shapes_model).recognize(shapes[0])
    with Recorder(tmp_path / "r", ServedBy(model=str(shapes_model))) as recorder:
        for number in (1, 2, 3, 4):
            recorder.received(number, b"c", [encode(Recognize.of(shapes[0], number))])
        recorder.sent(4, b"c", encode(Candidates(4, answer.candidates, not answer.unknown)))
        recorder.sent(2, b"c", encode(Error(2, "busy", "")))
        recorder.sent(1, b"c", encode(Candidates(1, answer.candidates, answer.unknown)))
    replay = replay_file(tmp_path / "r")
    assert [outcome.reply.id for outcome in replay.outcomes] == [1, 2, 3, 4]
    assert [outcome.name for outcome in replay.misses] == ["request 4"]
    assert "Skipped   2 " in summarise(replay)


@pytest.mark.parametrize(
    ("then", "now", "unknown", "matches"),
    [
        ({"a": 0.9, "b": 0.1}, {"a": 0.6, "c": 0.4}, False, True),
        ({"a": 0.4852, "b": 0.4851}, {"b": 0.4852, "a": 0.4851}, False, True),
        ({"a": 0.4852, "b": 0.4851}, {"b": 0.9, "a": 0.1}, False, False),
        ({"a": 0.9, "b": 0.1}, {"b": 0.4852, "a": 0.4851}, False, False),
        ({"a": 0.002, "b": 0.001}, {"b": 0.002, "a": 0.001}, False, False),
        ({"a": 0.90001}, {"a": 0.89999}, True, True),
        ({"a": 0.99}, {"a": 0.5}, True, False),
    ],
)
def test_only_what_rounding_can_tip_is_forgiven(then, now, unknown, matches):
    recorded, reply = ([Candidate(*item) for item in scores.items()] for scores in (then, now))
    outcome = replay_module.Outcome("", Candidates(1, recorded, False), Candidates(1, reply, unknown), 0)
    assert (outcome.matches, outcome.shifted) == (matches, matches)


@pytest.mark.parametrize(("paced", "expected"), [(False, []), (True, [30, 90])])
def test_pauses_are_kept_only_at_the_recorded_pace(shapes_model, tmp_path, monkeypatch, paced, expected):
    lines = [{"label": "cross", "strokes": [[[0, 0, 5000], [1, 1, end]]]} for end in (35_000, 1e300)]
    (path := tmp_path / "timed.jsonl").write_text("\n".join(map(json.dumps, lines)))
    pauses = []
    monkeypatch.setattr(replay_module.time, "sleep", pauses.append)
    replay_file(path, model=shapes_model, paced=paced)
    assert pauses == pytest.approx(expected, abs=10)


def test_a_library_is_found_again_with_its_method(tmp_path):
    method = Method("deep-elm", hidden=(7, 8), members=3, combine=Rule.MAX)
    with Recorder(tmp_path / "r", describe_origin(None, "floorplan", method)):
        assert find_origin(tmp_path / "r") == (None, "floorplan", method)


def test_a_library_folder_is_found_from_anywhere_and_hides_no_shipped_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mine", "floorplan"):
        (tmp_path / name).mkdir()
    assert describe_origin(None, "mine", Method()).library == (tmp_path / "mine").resolve().as_posix()
    assert describe_origin(None, "floorplan", Method()).library == "floorplan"


def test_a_model_that_has_moved_is_looked_for_beside_the_recording(shapes_model, tmp_path):
    with Recorder(tmp_path / "r", ServedBy(model="C:/elsewhere/shapes.model")):
        with pytest.raises(InputError, match="give --model"):
            find_origin(tmp_path / "r")
        shutil.copy(shapes_model, tmp_path)
        assert find_origin(tmp_path / "r")[0].samefile(tmp_path / "shapes.model")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"strokes": [[[0, 0]]]}', "line 1: the drawing has no label"),
        (b"", "no drawings"),
        (
            b"\xb2airglyph-recording"
            + msgspec.msgpack.encode({"version": 1, "protocol": 1, "served_by": {}}),
            "no answered request",
        ),
    ],
)
def test_a_file_with_nothing_to_compare_does_not_pass(shapes_model, tmp_path, content, cause):
    (path := tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        replay_file(path, model=shapes_model)


def test_the_report_cannot_overwrite_the_recording(run_airglyph, recording):
    before = recording.read_bytes()
    assert "would overwrite" in run_airglyph("replay", recording, "--junit", recording).stderr
    assert recording.read_bytes() == before


def test_the_plugin_costs_other_projects_no_heavy_import():
    code = "import sys, airglyph.pytest_plugin; print({'numpy', 'typer', 'zmq'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_each_copy_of_a_project_is_replayed_against_its_own_library(tmp_path):
    first, second = tmp_path.resolve() / "first", tmp_path.resolve() / "second"
    for folder in ("symbols", "tests/symbols"):
        (first / folder).mkdir(parents=True)
    with Recorder(first / "tests" / "r", describe_origin(None, str(first / "symbols"), Method())):
        pass
    shutil.copytree(first, second)
    for project in (first, second):
        assert find_origin(project / "tests" / "r")[1] == str(project / "symbols")


def test_a_recording_that_moved_takes_a_library_beside_it_before_the_original(tmp_path):
    original, moved = tmp_path.resolve() / "own" / "symbols", tmp_path.resolve() / "project" / "tests"
    for folder in (original, moved):
        folder.mkdir(parents=True)
    with Recorder(tmp_path / "r", describe_origin(None, str(original), Method())):
        pass
    shutil.copy(tmp_path / "r", moved)
    assert find_origin(moved / "r")[1] == str(original)
    (moved / "symbols").mkdir()
    assert find_origin(moved / "r")[1] == str(moved / "symbols")


def test_a_library_may_be_given_as_a_path(tmp_path):
    (tmp_path / "zed.svg").write_text('<svg><path d="M0 0 H9 L0 9 H9"/></svg>')
    (tmp_path / "ring.svg").write_text('<svg><circle r="10"/></svg>')
    zed = {"label": "zed", "strokes": [[[1, 1], [9, 1], [1, 9], [9, 9]]]}
    (tmp_path / "zed.jsonl").write_text(json.dumps(zed))
    assert not replay_file(tmp_path / "zed.jsonl", library=tmp_path).regressed
