import importlib.util
import re
import shutil
import threading
from pathlib import Path

import pytest


@pytest.fixture
def tasks(tmp_path, monkeypatch):
    """tasks.py in an empty checkout. It lists its commands in `ran`, and those naming `failing` fail."""
    (tmp_path / "pyproject.toml").write_text("[project]")
    script = shutil.copy(Path(__file__).parents[1] / "tasks.py", tmp_path)
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    spec = importlib.util.spec_from_file_location("tasks", script)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.SCRIPTS.mkdir(parents=True)
    module.ran, module.failing, module.meanwhile = [], None, lambda name, output: None

    def call(command, stdout=None, **_):
        module.ran.append(name := Path(command[-1]).name or ".")
        module.meanwhile(name, stdout)
        return int(name == module.failing)

    monkeypatch.setattr(module.subprocess, "call", call)
    monkeypatch.setattr(module, "make_environment", module.PYTHON.touch)
    return module


def test_only_what_is_missing_is_installed(tasks):
    for requirement in (".", ".", ".[dev]", ".", ".[dev]"):
        tasks.install(requirement)
    assert tasks.ran == [".", ".[dev]"]


def test_a_changed_pyproject_is_installed_again(tasks):
    tasks.install(".")
    (tasks.ROOT / "pyproject.toml").write_text("[project]\ndependencies = []")
    tasks.install(".")
    assert tasks.ran == [".", "."]


def test_an_install_that_failed_is_not_trusted(tasks):
    tasks.install(".")
    tasks.failing = ".[dev]"
    with pytest.raises(SystemExit, match="could not install"):
        tasks.install(".[dev]")
    tasks.install(".")
    assert tasks.ran == [".", ".[dev]", "."]


def test_one_failed_check_fails_the_suite_and_the_rest_still_run(tasks):
    assert tasks.main(["test", "python"]) == 0
    tasks.failing = "mypy"
    assert tasks.main(["test", "python"]) == 1
    assert tasks.ran[-3:] == ["mypy", "lint-imports", "unity"]


@pytest.fixture
def equipped(tasks, monkeypatch):
    monkeypatch.setattr(tasks.toolchain, "environment", lambda *_: {"PATH": ""})
    return tasks


def test_suites_run_side_by_side_and_print_one_after_another(equipped, capsys):
    both = threading.Barrier(2, timeout=20)

    def meanwhile(name, output):
        if name in ("mypy", "browser"):
            both.wait()
        if name == "browser":
            output.write(b"the page broke\n")

    equipped.meanwhile, equipped.failing = meanwhile, "browser"
    assert equipped.main(["test"]) == 1
    output = capsys.readouterr().out
    programs = ["ruff", "ruff", "mypy", "lint-imports", "pytest", "dotnet", "dotnet", "nunit-console"]
    assert re.findall(r"== (\S+)", output) == [*programs, "pytest", "pytest"]
    assert output.endswith("== pytest tests/browser\nthe page broke\n\nFailed: pytest tests/browser\n")


def test_ctrl_c_starts_no_further_check(equipped, monkeypatch):
    started, cancelled = threading.Event(), threading.Event()
    shutdown = equipped.ThreadPoolExecutor.shutdown

    def shut_down(pool, **options):
        shutdown(pool, wait=False, **options)
        cancelled.set()
        shutdown(pool)

    def meanwhile(name, _):
        if name == "Release":
            started.set()
            cancelled.wait(20)
        elif name == "check":
            started.wait(20)
            raise KeyboardInterrupt

    monkeypatch.setattr(equipped.ThreadPoolExecutor, "shutdown", shut_down)
    equipped.meanwhile = meanwhile
    with pytest.raises(KeyboardInterrupt):
        equipped.main(["test"])
    assert sorted(equipped.ran) == [".[dev]", "Release", "check"]


def test_the_solution_holds_every_csharp_project():
    headless = Path(__file__).parents[1] / "unity_client" / "Headless"
    listed = re.findall(r"(\w+)\.csproj", (headless / "Headless.sln").read_text(encoding="utf-8"))
    assert sorted(listed) == sorted(project.stem for project in headless.glob("*/*.csproj"))


def test_every_missing_tool_is_named_before_anything_runs(tasks, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("AIRGLYPH_BROWSER", "no-such-browser")
    with pytest.raises(SystemExit) as refusal:
        tasks.main(["test"])
    _, browser, mono, sdk = str(refusal.value).splitlines()
    assert "cannot find no-such-browser" in browser
    assert "cannot find mono, nunit-console" in mono
    assert re.search(r"\.NET 8 SDK .* micromamba", sdk)
    assert tasks.ran == []
    assert tasks.main(["test", "python"]) == 0


def test_the_browser_is_found_on_path_unless_a_setting_names_one(tasks, monkeypatch, tmp_path):
    on_path, named = (tmp_path / f"{name}{tasks.PYTHON.suffix}" for name in ("chromium", "mine"))
    for program in (on_path, named):
        program.touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("AIRGLYPH_BROWSER", raising=False)
    assert Path(tasks.toolchain.provide_browser()) == on_path
    monkeypatch.setenv("AIRGLYPH_BROWSER", str(named))
    assert Path(tasks.toolchain.provide_browser()) == named


def test_an_unknown_suite_is_refused(tasks, capsys):
    assert tasks.main(["test", "pyhton"]) == 2
    assert "Suites: python" in capsys.readouterr().err


def test_an_old_python_is_told_which_it_needs(tasks):
    tasks.OLDEST_PYTHON = (3, 99)
    with pytest.raises(SystemExit, match=r"needs Python 3\.99"):
        tasks.main(["run"])
