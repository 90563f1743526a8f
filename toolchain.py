"""Find or install what the tests need beside Python: the .NET 8 SDK, Mono, NUnit and Chromium.

tasks.py imports this before anything is installed, so it keeps to the standard library and to syntax that
Python 3.6 parses.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

SDK = "8"  # later ones download the .NET Standard 2.1 reference assemblies, which this one ships with
MONO_PACKAGES = ("mono-devel", "nunit-console", "libnunit-framework2.6.3-cil")
DEBIAN_NUNIT = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge", "Chromium", "Google Chrome")
QUIET_DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "MSBUILDDISABLENODEREUSE": "1",
}


class MissingToolError(Exception):
    """A tool is absent and could not be installed. The message says how to get it."""


def environment(needed: "set[str]", tools: Path) -> "dict[str, str]":
    """Environment variables that lead to those of `sdk`, `mono` and `browser` that are needed.

    An SDK that has to be installed goes under `tools`. The error names every tool that is lacking.
    """
    providers: dict[str, Callable[[], dict[str, str]]] = {
        "sdk": lambda: sdk_variables(provide_sdk(tools / "dotnet")),
        "mono": lambda: {"NUNIT_FRAMEWORK": str(provide_mono())},
        "browser": lambda: {"AIRGLYPH_BROWSER": provide_browser()},
    }
    variables, lacking = dict(os.environ), []
    for name in sorted(needed):
        try:
            variables.update(providers[name]())
        except MissingToolError as error:
            lacking.append(f"- {error}")
    if lacking:
        raise MissingToolError("\n".join(lacking))
    return variables


def sdk_variables(dotnet: Path) -> "dict[str, str]":
    path = os.pathsep.join([str(dotnet.parent), os.environ.get("PATH", os.defpath)])
    return {**QUIET_DOTNET, "PATH": path, "DOTNET_ROOT": str(dotnet.parent)}


def provide_sdk(prefix: Path) -> Path:
    """The `dotnet` program of a .NET 8 SDK."""
    dotnet = find_sdk(prefix)
    micromamba = shutil.which("micromamba")
    if not dotnet and micromamba:
        print(f"Installing the .NET {SDK} SDK in {prefix}. This is needed only once.", flush=True)
        shutil.rmtree(prefix, ignore_errors=True)
        create = [micromamba, "create", "--yes", "--quiet", "--prefix", str(prefix)]
        subprocess.call([*create, "--channel", "conda-forge", f"dotnet-sdk={SDK}"])
        dotnet = find_sdk(prefix)
    if not dotnet:
        remedy = "micromamba could not install it" if micromamba else "put its `dotnet`, or micromamba, there"
        raise MissingToolError(f"the .NET {SDK} SDK is not on PATH; {remedy}")
    return dotnet


def find_sdk(prefix: Path) -> "Path | None":
    places: list[str | None] = [None]  # PATH
    if (prefix / "conda-meta").is_dir() and any((prefix / "conda-meta").glob("dotnet-sdk-*.json")):
        places += [str(prefix / "lib" / "dotnet"), str(prefix / "dotnet")]  # the record follows the files
    for place in places:
        program = shutil.which("dotnet", path=place)
        if program:
            listed = subprocess.run([program, "--list-sdks"], capture_output=True, text=True).stdout
            if any(line.startswith(f"{SDK}.") for line in listed.splitlines()):
                return Path(program).resolve()
    return None


def provide_mono() -> Path:
    """The path of nunit.framework.dll."""
    nunit = Path(os.environ.get("NUNIT_FRAMEWORK", DEBIAN_NUNIT))
    if missing_mono(nunit):
        try_apt("Mono and NUnit", *MONO_PACKAGES)
    missing = missing_mono(nunit)
    if missing:
        raise MissingToolError(
            f"cannot find {', '.join(missing)}. On Debian and Ubuntu, run `sudo apt-get install "
            f"{' '.join(MONO_PACKAGES)}`. Elsewhere, put Mono and NUnit 2.6 on PATH, and set NUNIT_FRAMEWORK "
            "to the path of nunit.framework.dll"
        )
    return nunit


def missing_mono(nunit: Path) -> "list[str]":
    programs = [name for name in ("mono", "nunit-console") if not shutil.which(name)]
    return programs if nunit.exists() else [*programs, str(nunit)]


def provide_browser() -> str:
    if not os.environ.get("AIRGLYPH_BROWSER") and not find_browser():
        try_apt("Chromium", "chromium")
    browser = find_browser()
    if not browser:
        raise MissingToolError(
            f"cannot find {os.environ.get('AIRGLYPH_BROWSER') or 'Chromium'}. On Debian, run `sudo apt-get "
            "install chromium`. Elsewhere, install Chromium, Chrome or Edge, or set AIRGLYPH_BROWSER to its "
            "program"
        )
    return browser


def find_browser() -> "str | None":
    """The program that AIRGLYPH_BROWSER names, or else one on PATH or where installers put it."""
    if os.environ.get("AIRGLYPH_BROWSER"):
        return shutil.which(os.environ["AIRGLYPH_BROWSER"])
    folders = [os.environ.get("PATH", os.defpath)]
    if sys.platform == "darwin":
        folders += [f"/Applications/{name}.app/Contents/MacOS" for name in ("Chromium", "Google Chrome")]
    if sys.platform == "win32":
        for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
            folders += [
                f"{root}/{name}/Application" for name in ("Chromium", "Google/Chrome", "Microsoft/Edge")
            ]
    return next(filter(None, (shutil.which(name, path=os.pathsep.join(folders)) for name in BROWSERS)), None)


def try_apt(what: str, *packages: str) -> None:
    """Install `packages` if this is root on a system that has apt-get. The caller checks the outcome."""
    if sys.platform == "linux" and shutil.which("apt-get") and os.geteuid() == 0:
        print(f"Installing {what} with apt-get. This is needed only once.", flush=True)
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for action in (["update"], ["install", "--no-install-recommends", *packages]):
            subprocess.call(["apt-get", "-qq", *action], env=unattended, stdout=subprocess.DEVNULL)
