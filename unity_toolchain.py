"""Find or install what builds and tests the Unity client without Unity: the .NET 8 SDK, Mono and NUnit.

tasks.py imports this before anything is installed, so it keeps to the standard library and to syntax that
Python 3.6 parses.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

SDK = "8"  # later ones download the .NET Standard 2.1 reference assemblies, which this one ships with
MONO_PACKAGES = ("mono-devel", "nunit-console", "libnunit-framework2.6.3-cil")
DEBIAN_NUNIT = "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll"
QUIET_DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "MSBUILDDISABLENODEREUSE": "1",
}


class MissingToolError(Exception):
    """A tool is absent and could not be installed. The message says how to get it."""


def environment(tools: Path) -> "dict[str, str]":
    """Environment variables with every tool on PATH. An SDK that has to be installed goes under `tools`."""
    nunit = Path(os.environ.get("NUNIT_FRAMEWORK", DEBIAN_NUNIT))
    provide_mono(nunit)
    dotnet = provide_sdk(tools / "dotnet")
    path = os.pathsep.join([str(dotnet.parent), os.environ.get("PATH", os.defpath)])
    found = {"PATH": path, "DOTNET_ROOT": str(dotnet.parent), "NUNIT_FRAMEWORK": str(nunit)}
    return {**os.environ, **QUIET_DOTNET, **found}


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


def provide_mono(nunit: Path) -> None:
    if sys.platform == "linux" and missing_mono(nunit) and shutil.which("apt-get") and os.geteuid() == 0:
        print("Installing Mono and NUnit with apt-get. This is needed only once.", flush=True)
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for action in (["update"], ["install", "--no-install-recommends", *MONO_PACKAGES]):
            subprocess.call(["apt-get", "-qq", *action], env=unattended, stdout=subprocess.DEVNULL)
    missing = missing_mono(nunit)
    if missing:
        raise MissingToolError(
            f"cannot find {', '.join(missing)}. On Debian and Ubuntu, run `sudo apt-get install "
            f"{' '.join(MONO_PACKAGES)}`. Elsewhere, put Mono and NUnit 2.6 on PATH, and set NUNIT_FRAMEWORK "
            "to the path of nunit.framework.dll"
        )


def missing_mono(nunit: Path) -> "list[str]":
    programs = [name for name in ("mono", "nunit-console") if not shutil.which(name)]
    return programs if nunit.exists() else [*programs, str(nunit)]
