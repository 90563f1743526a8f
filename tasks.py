"""Run or test Airglyph from a checkout, in a virtual environment that this script keeps in .venv.

python tasks.py run [ARGS]     `airglyph ARGS`; with none, `airglyph serve`
python tasks.py test [SUITE]   the suites named, or all of them
"""

# Python 3.6 must get as far as the version check in `main`, so this file keeps to syntax that it parses.
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, NamedTuple

import toolchain

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "airglyph-installed.txt"
TOOLS = ROOT / ".tools"
HEADLESS = ROOT / "unity_client" / "Headless"
NUNIT_TESTS = "Tests/bin/Release/netstandard2.1/Airglyph.Tests.dll"


class Check(NamedTuple):
    """A command line, run in `folder`. One that `yields` has a lower priority than the others."""

    command: str
    folder: Path = ROOT
    yields: bool = False


class Suite(NamedTuple):
    tools: "tuple[str, ...]"
    checks: "tuple[Check, ...]"


PYTHON_CHECKS = (
    "ruff check",
    "ruff format --check",
    "mypy",
    "lint-imports",
    "pytest -n 2 --dist loadfile --ignore=tests/browser --ignore=tests/unity",
)
UNITY_CHECKS = (  # in Headless, where global.json picks the SDK
    "dotnet build Headless.sln --configuration Release",
    "dotnet format Headless.sln --verify-no-changes --no-restore",
    f"nunit-console -nologo -noresult {NUNIT_TESTS}",
)
SUITES = {
    "python": Suite((), tuple(Check(command, yields=True) for command in PYTHON_CHECKS)),
    "unity": Suite(
        ("sdk", "mono"),
        (*(Check(command, HEADLESS) for command in UNITY_CHECKS), Check("pytest tests/unity")),
    ),
    "browser": Suite(("sdk", "browser"), (Check("pytest tests/browser"),)),  # the rig shares a board with it
}


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        needed = ".".join(map(str, OLDEST_PYTHON))
        sys.exit(f"tasks.py: Airglyph needs Python {needed} or newer, and this is {sys.version.split()[0]}")
    task, *rest = arguments or ["--help"]
    if task == "run":
        return run(rest or ["serve"])
    if task == "test" and set(rest) <= set(SUITES):
        return test([suite for name, suite in SUITES.items() if name in (rest or SUITES)])
    asked = task in ("-h", "--help")
    print(f"{__doc__}\nSuites: {', '.join(SUITES)}", file=sys.stdout if asked else sys.stderr)
    return 0 if asked else 2


def run(arguments: "list[str]") -> int:
    install(".")
    command = [str(PYTHON), "-P", "-m", "airglyph", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # the server takes over this process, so every signal reaches it
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which stops by itself
    return subprocess.call(command)


def test(suites: "list[Suite]") -> int:
    try:
        environment = toolchain.environment({tool for suite in suites for tool in suite.tools}, TOOLS)
    except toolchain.MissingToolError as error:
        sys.exit(f"tasks.py: nothing was tested; `python tasks.py test python` needs none of these.\n{error}")
    install(".[dev]")
    (HEADLESS / NUNIT_TESTS).unlink(missing_ok=True)  # or a failed build would leave earlier tests to pass
    environment["PATH"] = os.pathsep.join([str(SCRIPTS), environment.get("PATH", os.defpath)])
    environment["OPENBLAS_NUM_THREADS"] = "1"  # or the processes' BLAS threads would spin against each other
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        environment.setdefault("AIRGLYPH_TEST_CACHE", cache)
        failed = failures([check for suite in suites for check in suite.checks], environment)
    print(f"\nFailed: {', '.join(failed)}" if failed else "\nAll checks passed.", flush=True)
    return 1 if failed else 0


def failures(checks: "list[Check]", environment: "dict[str, str]") -> "list[str]":
    """Run every check, print their output in order, and name those that failed.

    The rig and the page spend much of their time waiting, so the checks that yield run beside them.
    """
    shown = [check for check in checks if check.yields] or checks
    failed = []
    beside = ThreadPoolExecutor(1)
    try:
        held = {check: beside.submit(held_back, check, environment) for check in checks if check not in shown}
        for check in checks:
            print(f"\n== {check.command}", flush=True)
            status, output = held[check].result() if check in held else (call(check, environment), b"")
            sys.stdout.buffer.write(output)
            if status:
                failed.append(check.command)
    finally:
        beside.shutdown(cancel_futures=True)  # Ctrl-C reaches the check under way, and no other may start
    return failed


def held_back(check: Check, environment: "dict[str, str]") -> "tuple[int, bytes]":
    with tempfile.TemporaryFile() as output:
        status = call(check, environment, output)
        output.seek(0)
        return status, output.read()


def call(check: Check, environment: "dict[str, str]", output: "IO[bytes] | None" = None) -> int:
    program, *arguments = check.command.split()
    command = [
        shutil.which(program, path=environment["PATH"]) or program,
        *arguments,
    ]  # Windows ignores env's
    flags = 0
    if check.yields and sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS
    elif check.yields:
        command = ["nice", "-n", "5", *command]
    return subprocess.call(
        command, cwd=check.folder, env=environment, stdout=output, stderr=output, creationflags=flags
    )


def install(requirement: str) -> None:
    """Install the checkout as `requirement`, unless that was done for this pyproject.toml and folder.

    The stamp is absent while pip works, so an install that was cut short is done again. Any extra
    brings the plain package, `.`, with it.
    """
    fingerprint = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamped = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else []
    if fingerprint in stamped and requirement in stamped:
        return
    print(f"Installing Airglyph in {VENV}. This is needed only once.", file=sys.stderr, flush=True)
    STAMP.unlink(missing_ok=True)
    make_environment()
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", requirement], cwd=ROOT, stdout=sys.stderr):
        sys.exit("tasks.py: pip could not install what Airglyph needs; its message is above")
    STAMP.write_text(f"{fingerprint} . {requirement}")


def make_environment() -> None:
    """Leave a virtual environment that has pip. A working one is kept."""
    if not PYTHON.exists() or not succeeds("-c", f"import sys; sys.exit(sys.version_info < {OLDEST_PYTHON})"):
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    if not succeeds("-m", "pip", "--version") and not succeeds("-m", "ensurepip"):
        sys.exit("tasks.py: this Python cannot install pip. On Debian and Ubuntu, install python3-venv")


def succeeds(*arguments: str) -> bool:
    return subprocess.run([str(PYTHON), *arguments], capture_output=True).returncode == 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
