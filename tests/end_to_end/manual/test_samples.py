"""Every sample in the manual runs as written, or is named here with the reason why it does not."""

import pytest
from tests.end_to_end.manual.command_lines import parse, parse_mention
from tests.end_to_end.manual.pages import PAGES, code_spans, samples
from tests.end_to_end.manual.reader import Reader
from tests.end_to_end.manual.scenes import SCENES, with_svg_files

PARSED_ONLY = {
    "python tasks.py run": "installs Airglyph; tests/test_tasks.py covers the script",
    "python tasks.py test": "is what runs this test",
    "python tasks.py test python": "is what runs this test",
    "airglyph serve --lan": "listens on the real network",
    "airglyph evaluate symbols.jsonl --hidden 1000 --hidden 400,6000 --members 10": "fits 320 networks",
    "airglyph evaluate symbols.jsonl --paper --per-label 96": "fits 2,240 networks",
    "airglyph bench signatures": "indexes 100,000 signatures",
    'pip install ".[encoder]"': "downloads PyTorch",
    "airglyph pretrain omniglot.jsonl.gz -o python_server/airglyph/recognizers/kernel_elm/encoder.onnx": (
        "trains the encoder"
    ),
    "AIRGLYPH_FUZZ_SECONDS=600 pytest tests/faults/test_fuzzing.py -s": "a longer run of a test",
    "AIRGLYPH_FUZZ_SECONDS=600 nunit-console -noresult -include=Fuzzing "
    "unity_client/Headless/Tests/bin/Release/netstandard2.1/Airglyph.Tests.dll": "a longer run of a test",
    "AIRGLYPH_STUDY_KILLS=200 pytest tests/end_to_end/test_study.py -k kills -s": "a longer run of a test",
    "AIRGLYPH_RIG_PARTICIPANTS=18 AIRGLYPH_RIG_DATA_DIR=simulated "
    "pytest tests/unity/test_rig_paper_studies.py": "a longer run of a test",
    "dotnet run --project unity_client/Headless/Rig -c Release -- unity_client/poses/c1-1m.jsonl.gz "
    "--board trial --picture board.svg": "needs .NET; tests/unity plays this file with these options",
}
UNCHECKED = {"using Airglyph.Engine;": "needs Unity"}


def follow(page, reader):
    """The lines that the page's samples print."""
    everything = []
    for sample in samples(page, but=UNCHECKED):
        try:
            if sample.name in PARSED_ONLY:
                parse(sample.words)
            else:
                printed = reader.follow(page, sample)
                assert not sample.prints or printed == list(sample.prints)
                everything += printed
        except Exception as error:
            error.add_note(f"{page}, line {sample.line}: {sample.name}")
            raise
    return everything


@pytest.fixture
def reader(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Reader(request) as reader:
        yield reader


@pytest.mark.parametrize("page", [page for page in PAGES if list(samples(page))])
def test_the_samples_run_as_written(page, reader):
    if page in SCENES:
        SCENES[page](reader)
    follow(page, reader)


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_options_in_the_text_exist(page):
    for span in code_spans(page):
        parse_mention(span)


def test_the_ten_line_client_finds_its_resistor(reader):
    (client,) = (sample for sample in samples("README.md") if sample.language == "python")
    assert len(client.text.splitlines()) <= 10
    SCENES["README.md"](reader)
    first, *others = follow("README.md", reader)
    assert (first.split()[0], len(others)) == ("resistor", 4)


@pytest.mark.parametrize(
    ("page", "language", "file", "command"),
    [
        ("docs/data.md", "json", "a.jsonl", "dataset import a.jsonl --name a"),
        ("docs/data.md", "csv", "a.csv", "dataset import a.csv --name a"),
        ("docs/study-files.md", "toml", "a.toml", "study check a.toml"),
        ("docs/libraries.md", "toml", "library.toml", "library list ."),
    ],
)
def test_the_files_that_the_manual_shows_can_be_read(reader, tmp_path, page, language, file, command):
    with_svg_files(reader)
    shown = next(sample for sample in samples(page) if sample.language == language)
    (tmp_path / file).write_text(shown.text, encoding="utf-8")
    reader.airglyph(*command.split())


def test_nothing_is_listed_that_the_manual_lacks():
    names = {sample.name for page in PAGES for sample in samples(page)}
    assert set(PARSED_ONLY) - names == set()
    assert [start for start in UNCHECKED if not any(name.startswith(start) for name in names)] == []
    assert set(SCENES) - set(PAGES) == set()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("```sh\nairglyph library list --quickly\n```", "No such option"),
        ("```\nairglyph library list\nairglyph recognize absent.jsonl --model absent\n```", "line 3"),
        ("    airglyph serve --lan --port 0", "off the network"),
        ("```console\n$ airglyph lessons list\nOne lesson.\n```", "No lessons"),
        ("```python\nprint(1 + 1)  # 3\n```", "'3'"),
        ("```python\nfrom airglyph import nothing\n```", "cannot import"),
        ("```sh\nmake all\n```", "nothing here runs make"),
        ("```ruby\nputs 1\n```", "nothing here runs ruby"),
    ],
)
def test_a_wrong_or_unlisted_sample_fails(reader, tmp_path, text, cause):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(Exception, match=cause):
        follow(tmp_path / "page.md", reader)


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        ("airglyph study begin FILE", "no command begin"),
        ("airglyph bench nothing", "no benchmark nothing"),
        ("airglyph train DATA [--method svm]", "svm"),
        ("serve --wan", "No such option"),
        ("--wan", "no command has"),
    ],
)
def test_a_wrong_mention_fails(span, cause):
    with pytest.raises(Exception, match=cause):
        parse_mention(span)
