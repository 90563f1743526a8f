"""Arguments as a Windows shell hands them over: not expanded."""

import os
import sys
from importlib import import_module
from types import SimpleNamespace

import pytest

from airglyph.cli import GROUPS, main
from airglyph_capture.drawings import read_drawings

LINE = '{"label": "%s", "strokes": [[[0, 0], [1, 1]]]}'


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("airglyph.cli.ON_WINDOWS", True)
    monkeypatch.setattr("typer.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    for name in GROUPS:  # `main` wraps them, which must not outlast the test
        for command in getattr(import_module(f"airglyph.cli.{name}"), name).registered_commands:
            monkeypatch.setattr(command, "callback", command.callback)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for name in ("b", "a[1]", "a1"):
        (tmp_path / f"{name}.jsonl").write_text(LINE % name)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["airglyph", *arguments, "--data-dir", "~/data"])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code or [drawing.label for drawing in read_drawings("set", tmp_path / "home/data")]

    return run


@pytest.mark.parametrize(
    ("pattern", "labels"),
    [("*.jsonl", ["a1", "a[1]", "b"]), ("?.jsonl", ["b"]), ("a[1].jsonl", ["a[1]"])],
)
def test_paths_are_expanded(run, pattern, labels):
    assert run("dataset", "import", pattern, "--name", "set") == labels


def test_a_pattern_that_matches_nothing_is_named(run):
    assert "*.inkml: No such file" in run("dataset", "import", "*.inkml", "--name", "set")


@pytest.mark.parametrize("label", ["*", "?.jsonl", "~", "$HOME"])
def test_text_stays_text(run, label):
    run("dataset", "import", "b.jsonl", "--name", "set")
    assert run("dataset", "relabel", "set", "1", "--label", label) == [label]


def test_an_argument_that_may_be_a_path_finds_the_home_folder(run, tmp_path):
    run("dataset", "import", "b.jsonl", "--name", "set")
    (tmp_path / "home/two.jsonl").write_text(f"{LINE % 'a'}\n{LINE % 'b'}")
    assert "must hold one drawing" in run("similar", "set", "~/two.jsonl")
    (tmp_path / "home/mine.toml").write_text("format = 99")
    assert "format 99" in run("study", "status", "~/mine.toml")
