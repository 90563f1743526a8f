"""Checking a command line without running it."""

import re
import shlex
import tomllib
from functools import cache
from itertools import takewhile
from unittest.mock import patch

import tasks
import typer
from tests.end_to_end.manual.pages import ROOT

from airglyph import cli
from airglyph.evaluation.bench import BENCHMARKS

RIG = "unity_client/Headless/Rig"
main = cli.main.__wrapped__  # pytest keeps its own signal handlers


@cache
def airglyph():
    """The command-line parser that `airglyph` builds."""
    with patch.object(typer.Typer, "__call__", autospec=True) as started:
        main()
    return typer.main.get_command(started.call_args.args[0])


def options_of(command):
    inner = (option for each in getattr(command, "commands", {}).values() for option in options_of(each))
    return {"--help", *inner, *(name for each in command.params for name in each.opts + each.secondary_opts)}


def rig_options():
    return set(re.findall(r'"(--[a-z-]+)"', "".join(map(_read, (ROOT / RIG).glob("*.cs")))))


def parse(words, whole=True):
    """Raises if the program would refuse `words`. A line that is not `whole` may lack arguments."""
    settings = list(takewhile(lambda word: "=" in word, words))
    match words[len(settings) :]:
        case ["airglyph", *arguments] | ["python", "tasks.py", "run", *arguments]:
            _parse_airglyph(arguments, whole)
        case ["python", "tasks.py", "test", *suites]:
            assert set(suites) <= set(tasks.SUITES)
        case ["python", script]:
            assert (ROOT / script).is_file()
        case ["pip", "install", requirement] if requirement.startswith("."):
            extras = tomllib.loads(_read("pyproject.toml"))["project"]["optional-dependencies"]
            assert set(re.findall(r"\w+", requirement)) <= set(extras)
        case ["pytest", file, *_]:
            assert all(f'"{setting.split("=")[0]}"' in _read(file) for setting in settings)
            assert "def test_" in _read(file)
        case ["nunit-console", "-noresult", category, assembly]:
            fuzzing = _read("unity_client/Package/Tests/Editor/Wire/Fuzzing.cs")
            names = [category.removeprefix("-include="), *(setting.split("=")[0] for setting in settings)]
            assert all(f'"{name}"' in fuzzing for name in names)
            assert ROOT / assembly == tasks.HEADLESS / tasks.NUNIT_TESTS
        case ["dotnet", "run", "--project", project, "-c", "Release", "--", poses, *options] if (
            project == RIG
        ):
            assert (ROOT / poses).is_file()
            assert {word for word in options if word.startswith("--")} <= rig_options()
        case _:
            raise AssertionError(f"nothing here can parse {shlex.join(words)}")


def parse_mention(span):
    """Parse a code span such as `airglyph bench [NAME] [--json]` or `serve --lan`. Others are passed over."""
    words = re.sub(r"[][]|\.\.\.", "", span).split()
    if words[1:] and words[0] in airglyph().commands and any(word.startswith("--") for word in words):
        words.insert(0, "airglyph")
    if words[1:] and (words[0] == "airglyph" or words[:2] == ["python", "tasks.py"]):
        parse(words, whole=False)
    elif words and re.match(r"--\w", words[0]):
        assert words[0] in options_of(airglyph()) | rig_options(), f"no command has {words[0]}"


def _parse_airglyph(arguments, whole):
    command, rest = airglyph(), [word for word in arguments if word != "--help"]
    while rest and hasattr(command, "commands"):
        assert rest[0] in command.commands, f"there is no command {rest[0]}"
        command = command.commands[rest.pop(0)]
    if whole and not hasattr(command, "commands"):
        command.make_context(command.name, list(rest))
    elif rest:
        _parse_fragment(command, rest)
    if command.name == "bench" and rest and rest[0][0].islower():
        assert rest[0] in BENCHMARKS, f"there is no benchmark {rest[0]}"


def _parse_fragment(command, words):
    """Values in capitals stand for the user's own, and the last option's may be left out."""
    context = typer.Context(command)
    valued = {name for each in command.params if not getattr(each, "is_flag", False) for name in each.opts}
    given, surplus, _ = command.make_parser(context).parse_args(words + ["N"] * (words[-1] in valued))
    assert surplus == []
    for parameter in command.params:
        if isinstance(value := given.get(parameter.name), str) and not value.isupper():
            parameter.process_value(context, value)


def _read(path):
    return (ROOT / path).read_text(encoding="utf-8")
