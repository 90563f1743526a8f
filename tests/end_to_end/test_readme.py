import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "protocol/README.md", *sorted(ROOT.glob("docs/*.md"))]


def first_sample(page):
    return re.search(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)[1]


def run_python(code, folder=None):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60, cwd=folder).stdout


def test_the_ten_line_client_runs_as_printed(start_server):
    client = first_sample("README.md")
    assert len(client.splitlines()) <= 10
    # Only the port differs, so that the test never meets a server that someone has left running.
    lines = run_python(client.replace("tcp://127.0.0.1:5555", start_server().address)).splitlines()
    assert len(lines) == 5
    assert lines[0].startswith("resistor ")


def test_the_sample_of_the_methods_page_runs(shapes_file, tmp_path):
    (tmp_path / "drawings.jsonl").write_bytes(shapes_file.read_bytes())
    assert run_python(first_sample("docs/methods.md"), tmp_path).startswith("[Candidate(label='cross'")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
