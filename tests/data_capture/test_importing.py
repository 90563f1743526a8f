import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from airglyph_capture.datasets import dataset_names, datasets_dir, open_dataset
from airglyph_capture.importing import import_drawings
from airglyph_protocol.drawing import Drawing, as_strokes
from airglyph_protocol.errors import InputError


def file_of(labels):
    """A dot a letter, whose writer is the letter in upper case."""
    return [Drawing(as_strokes([[[0, 0]]]), label=label, writer=label.upper()) for label in labels]


def imported(*files, data_dir=None):
    """The labels in the dataset after one import of `files`."""
    import_drawings(map(file_of, files), "set", data_dir)
    with open_dataset("set", data_dir) as dataset:
        return "".join(drawing.label for drawing in dataset.drawings())


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        pytest.param("aab", "aab", "aab", id="the same"),
        pytest.param("abc", "cab", "abc", id="sorted"),
        pytest.param("ab", "abacdefg", "abacdefg", id="grown"),
        pytest.param("abcd", "axcd", "abcdx", id="edited"),
        pytest.param("abcdefg", "cd", "abcdefg", id="a part"),
        pytest.param("abc", "cde", "abccde", id="another file with an equal drawing"),
    ],
)
def test_a_second_file_adds_only_what_is_new(first, second, expected, tmp_path):
    assert imported(first) == first
    assert imported(second) == expected
    assert imported(first, second, data_dir=tmp_path) == expected


def test_holding_one_earlier_file_does_not_cost_the_drawings_shared_with_another():
    assert imported("a", "bcd", "abwxyz") == "abcdbwxyz"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.text("abcde", max_size=6), min_size=1, max_size=4))
def test_importing_any_files_again_adds_nothing(tmp_path_factory, files):
    folder = tmp_path_factory.mktemp("data")
    once = imported(*files, data_dir=folder)
    assert all(once.count(label) >= file.count(label) for file in files for label in file)
    assert imported(*files[::-1], data_dir=folder) == once


def test_importing_again_undoes_neither_a_withdrawal_nor_curation():
    imported("aaaabc")
    with open_dataset("set") as dataset:
        dataset.withdraw("A")
        dataset.exclude([5], "smudged")
        dataset.relabel([6], "x")
        assert import_drawings([file_of("aaaabc")], "set") == [(0, 2, 4)]
        assert [drawing.label for drawing in dataset.drawings()] == ["x"]
        assert dataset.writers() == ["B", "C"]


@pytest.mark.parametrize("failure", [InputError("bad line"), KeyboardInterrupt()])
def test_a_failure_in_any_file_changes_nothing(failure):
    def failing():
        yield from file_of("c")
        raise failure

    with pytest.raises(type(failure)):
        import_drawings([file_of("b"), failing()], "set")
    assert not datasets_dir().exists()
    imported("a")
    with pytest.raises(type(failure)):
        import_drawings([file_of("b"), failing()], "set")
    assert imported() == "a"


def test_a_first_import_that_dies_before_its_commit_leaves_no_dataset():
    code = """
import os
from airglyph_capture import importing
from airglyph_protocol.drawing import Drawing
merge = importing._merge
importing._merge = lambda *arguments: (merge(*arguments), os._exit(9))
importing.import_drawings([[Drawing(image=bytes(5_000_000))]], "set")
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    assert dataset_names() == []
    assert imported("a") == "a"


def trials(study, time="10:00", numbers=(1, 2)):
    facts = {"study": study, "attempt": 1, "time": time}
    return [Drawing(writer="P01", extra=facts | {"trial": number}) for number in numbers]


@pytest.mark.parametrize(
    ("other", "cause"),
    [(trials("b", numbers=(3, 4)), "the studies"), (trials("a", time="11:00"), "two runs of the study 'a'")],
)
def test_participants_of_two_studies_never_become_one_writer(other, cause):
    with pytest.raises(InputError, match=f"'P01' names two people, from {cause}.* --writer-prefix"):
        import_drawings([trials("a") + other], "set")
    import_drawings([trials("a")], "set")
    with pytest.raises(InputError, match=cause):
        import_drawings([other], "set")
    assert import_drawings([other], "set", writer_prefix="lab2-") == [(2, 0, 0)]
    assert import_drawings([other], "set", writer_prefix="lab2-") == [(0, 2, 0)]
    with open_dataset("set") as dataset:
        dataset.withdraw("P01")
        assert [drawing.writer for drawing in dataset.drawings()] == ["lab2-P01"] * 2


def test_a_participant_who_has_drawn_nothing_yet_keeps_their_pseudonym():
    with open_dataset("set", create=True) as dataset, dataset.transaction():
        run = dataset.connection.execute
        run("INSERT INTO editions VALUES (1, '')")
        run("INSERT INTO writers VALUES ('P01')")
        run("INSERT INTO participants (participant, edition, place, hand) VALUES ('P01', 1, 0, 'left')")
    with pytest.raises(InputError, match="the studies 'a' and 'set'"):
        import_drawings([trials("a")], "set")


def test_a_study_that_grew_and_other_data_keep_their_writers():
    import_drawings([trials("a")], "set")
    assert import_drawings([trials("a", numbers=(1, 2, 3))], "set") == [(1, 2, 0)]
    sessions = [[Drawing(writer="P01", extra={"study": number, "trial": 1})] for number in (1, 2)]
    assert import_drawings(sessions, "set") == [(1, 0, 0)] * 2
