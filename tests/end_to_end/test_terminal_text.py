import pytest


@pytest.mark.parametrize("options", [[], ["--line"]])
def test_a_refusal_spells_out_control_characters(run_airglyph, shapes_model, tmp_path, options):
    data = tmp_path / "a\u202eb.jsonl"  # turns a terminal's text round; Windows allows no escape in a name
    data.write_text('{"strokes": [[[0, 0], [1, 1]]]}\n{"strokes": 1}\n')
    _, refusal = run_airglyph("recognize", data, "--model", shapes_model, *options).stdout.splitlines()
    assert "a\\u202eb.jsonl, line 2" in refusal
