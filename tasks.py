"""Run or test Airglyph from a checkout, in a virtual environment that this script keeps in .venv.

python tasks.py run [ARGS]     `airglyph ARGS`; with none, `airglyph serve`
python tasks.py test [SUITE]   one suite, or all of them
"""

# Python 3.6 must get as far as the version check in `main`, so this file keeps to syntax that it parses.
import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "airglyph-installed.txt"


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        needed = ".".join(map(str, OLDEST_PYTHON))
        sys.exit(f"tasks.py: Airglyph needs Python {needed} or newer, and this is {sys.version.split()[0]}")
    task, *rest = arguments or ["--help"]
    if task == "run":
        return run(rest or ["serve"])
    if task == "test" and set(rest) <= set(SUITES):
        return max(SUITES[name]() for name in rest or SUITES)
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


def test_python() -> int:
    install(".[dev]")
    failed = []
    for check in ("ruff check", "ruff format --check", "mypy", "lint-imports", "pytest"):
        print(f"\n== {check}", flush=True)
        tool, *options = check.split()
        if subprocess.call([str(SCRIPTS / tool), *options], cwd=ROOT):
            failed.append(check)
    print(f"\nFailed: {', '.join(failed)}" if failed else "\nAll checks passed.")
    return 1 if failed else 0


SUITES = {"python": test_python}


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
