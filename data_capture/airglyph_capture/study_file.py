"""Study files. Every mistake is an `InputError` with its line and, where there is one, the remedy."""

import re
from importlib.resources import files
from typing import Any, get_args

import msgspec
from msgspec.structs import fields, replace

from airglyph_capture.datasets import check_name
from airglyph_capture.format_version import newer_format
from airglyph_capture.study import FORMAT, MAX_TEXT_LENGTH, MAX_TRIALS, PEN_CODES, Study
from airglyph_capture.study_order import trial_count
from airglyph_capture.study_text import StudyText, suggestion
from airglyph_protocol.errors import InputError
from airglyph_protocol.limits import MAX_LABEL_LENGTH

_FIELDS = {field.name: field for field in fields(Study)}
_LISTS = ("symbols", "words", "orientations", "pens", "distances")
_PENS = {name: pen for pen, code in PEN_CODES.items() for name in (pen, code)}
_EXPECTED = {
    "format": f"a whole number: format = {FORMAT}",
    "title": f"text in quotes, of 1 to {MAX_LABEL_LENGTH} characters",
    "library": 'a name or folder in quotes, as in "technical"',
    "symbols": 'a list of labels in quotes, as in ["resistor", "diode"]',
    "words": f'a list of words in quotes, each up to {MAX_LABEL_LENGTH} characters, as in ["Information"]',
    "orientations": "a count from 1 to 360, as in 8, or a list of degrees, as in [0, 22.5, 90]",
    "repetitions": f"a whole number from 1 to {MAX_TRIALS:,}, without quotes",
    "pens": 'a list of pen modes in quotes, as in ["C1", "C2"]',
    "distances": "a list of metres from 0.1 to 10, without quotes, as in [0.3, 1.5]",
    "practice": f"a whole number of trials up to {MAX_TRIALS:,}, without quotes",
    "break_every": f"a whole number of trials up to {MAX_TRIALS:,}, without quotes; 0 gives no breaks",
    "break_seconds": "a number from 1 to 3600, without quotes",
    "seed": "a whole number from 0 up, without quotes",
}


def templates() -> dict[str, str]:
    """The text of each study file that comes with Airglyph, by name."""
    shipped = sorted(files("airglyph_capture").joinpath("studies").iterdir(), key=str)
    return {file.name.removesuffix(".toml"): file.read_text("utf-8") for file in shipped}


def read_study(source: StudyText) -> Study:
    """The settings, with pens as `ray` and `planar`. Nothing is checked against the library."""
    table = source.table()
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise source.fault("format", newer_format(version, FORMAT))
    settings = {key: _setting(source, key, value) for key, value in table.items()}
    for key, example in (("format", FORMAT), ("title", '"My study"'), ("consent", '"What they agree to"')):
        if not str(settings.get(key, "")).strip():
            raise source.fault(key, f"`{key}` is missing or empty; write {key} = {example}")
    study = Study(**settings)
    if not (study.library or study.words):
        raise source.fault("symbols", 'a study needs `words` or a `library`, such as library = "technical"')
    if study.symbols and not study.library:
        raise source.fault("symbols", 'say which library these are from, as in library = "technical"')
    if not study.library and study.orientations != (0,):
        raise source.fault("orientations", "only symbols are turned, and this study has none; remove it")
    for key, texts in (("title", [study.title]), ("words", study.words)):
        for index, text in enumerate(texts):
            if not text.strip() or re.search(r"[\x00-\x1f\x7f-\x9f]", text):
                raise source.fault(key, f"{text!r} cannot be shown; give printable text on one line", index)
    return replace(study, name=_name(source, study))


def check_prompts(source: StudyText, study: Study) -> None:
    """For a study whose `symbols` have been filled in from its library."""
    for key in _LISTS:
        seen = set(study.symbols if key == "words" else ())
        for index, item in enumerate(getattr(study, key)):
            if item in seen:
                raise source.fault(key, f"{item!r} comes twice; list it once, and set `repetitions`", index)
            seen.add(item)
    if (count := trial_count(study)) > MAX_TRIALS:
        message = f"{count:,} trials a participant are over the limit of {MAX_TRIALS:,}; ask for fewer"
        raise source.fault("repetitions", message)


def _setting(source: StudyText, key: str, value: Any) -> Any:
    if key not in _FIELDS:
        advice = "remove this heading" if isinstance(value, dict) else suggestion(key, _FIELDS)
        raise source.fault(key, f"there is no setting {key[:100]!r}; {advice}")
    if key == "order":
        return _choice(source, key, value, {name: name for name in get_args(_FIELDS[key].type)})
    if key in ("distances", "orientations"):
        _refuse_decimal_commas(source, key)
    if key == "orientations" and type(value) is int and 1 <= value <= 360:
        value = [360 * turn / value for turn in range(value)]
    elif key in _LISTS and key != "orientations" and not isinstance(value, list):
        value = [value]
    if key in _LISTS and value == []:
        raise source.fault(key, f"`{key}` is empty; list some, or remove it")
    try:
        value = msgspec.convert(value, _FIELDS[key].type)
    except msgspec.ValidationError as error:
        item = re.search(r"\$\[(\d+)\]", str(error))
        expected = _EXPECTED.get(key, f"text in quotes, of up to {MAX_TEXT_LENGTH:,} characters")
        raise source.fault(key, f"`{key}` must be {expected}", int(item[1]) if item else None) from None
    if key == "pens":
        return tuple(_choice(source, key, pen, _PENS, index) for index, pen in enumerate(value))
    if key == "orientations":
        return tuple(angle % 360 for angle in value)
    return value.strip() if isinstance(value, str) else value


def _choice(source: StudyText, key: str, value: Any, known: dict[str, str], item: int | None = None) -> str:
    given = str(value)[:100]
    for name, meaning in known.items():
        if name.casefold() == given.strip().casefold():
            return meaning
    raise source.fault(key, f"`{key}` cannot be {given!r}; {suggestion(given, known)}", item)


def _refuse_decimal_commas(source: StudyText, key: str) -> None:
    """`[0,6, 1,5]` is valid TOML for four numbers. Nor can `[1,5]` be told from one distance."""
    written = source.written(key)
    pair = re.search(r"(?<![\d.])(\d+),(\d+)(?![\d.])", written)
    spaced_elsewhere = re.search(r", +\d", written)
    if pair and (spaced_elsewhere or (key == "distances" and "." not in written)):
        whole, part = pair.groups()
        raise source.fault(key, f"{pair[0]} is ambiguous; write {whole}.{part}, or `{whole}, {part}` for two")


def _name(source: StudyText, study: Study) -> str:
    try:
        check_name(name := study.name or source.path.stem)
    except InputError as error:
        advice = "" if study.name else '. Rename the file, or add a line such as name = "my-study"'
        raise source.fault("name", f"{error}{advice}") from None
    return name
