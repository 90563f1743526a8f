import re
import subprocess
import sys

from PIL import Image


def demo(folder, *arguments):
    command = [sys.executable, "-m", "airglyph", "demo", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=False)


def test_the_demo_prints_candidates_and_saves_each_stage(tmp_path):
    result = demo(tmp_path)
    assert result.returncode == 0, result.stderr
    assert "simulated" in result.stdout
    trials = re.findall(r"Drawn: (\w+)\n  strokes +(.*)\n  screenshot +(.*)", result.stdout)
    assert len(trials) == 6
    for drawn, *answers in trials:
        for answer in answers:
            labels = re.findall(r"(\w+) \d+%", answer)
            assert len(labels) == 5
            assert drawn in labels
    sizes = {path.stem: Image.open(path).size for path in tmp_path.glob("airglyph-demo/1-resistor/*.png")}
    assert (sizes["2-image"], sizes["7-pixels"]) == ((1024, 768), (64, 64))
    assert (tmp_path / "airglyph-demo" / "stages.png").is_file()


def test_a_label_from_a_users_library_stays_inside_the_output_folder(tmp_path):
    (tmp_path / "ring.svg").write_text('<svg><circle r="5"/></svg>')
    (tmp_path / "tick.svg").write_text('<svg><path d="M0 4 L2 6 L8 0"/></svg>')
    (tmp_path / "library.toml").write_text(
        'format = 1\n[symbols.ring]\n[symbols."/../[b]"]\nforms = ["tick.svg"]'
    )
    result = demo(tmp_path, "--library", ".", "--hidden", "60", "-o", "out")
    assert result.returncode == 0, result.stderr
    assert "Drawn: /../[b]" in result.stdout
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["1-ring", "2--b", "stages.png"]


def test_an_output_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    result = demo(tmp_path, "-o", "taken")
    assert result.returncode == 1
    assert result.stderr.startswith("airglyph: cannot make the folder taken")
