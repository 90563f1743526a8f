"""Building and running the headless rig, which plays poses through the Unity package's C# core."""

import json
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from airglyph.evaluation.poses import Step, as_lines

_PROJECT = Path(__file__).parents[3] / "unity_client" / "Headless" / "Rig"


def why_no_rig() -> str | None:
    """What the rig needs and this machine lacks, if anything."""
    if not _PROJECT.is_dir():
        return "the rig is in Airglyph's repository, not in the installed package"
    return None if shutil.which("dotnet") else "the rig needs the .NET 8 SDK, and dotnet is not on PATH"


@dataclass(frozen=True)
class Rig:
    program: Path

    @classmethod
    def build(cls, folder: Path) -> Self:
        """Compile the rig and the core, writing only to `folder`."""
        options = ["-c", "Release", "-p:RunAnalyzers=false", "--artifacts-path", str(folder)]
        _run(["dotnet", "build", str(_PROJECT), *options])
        return cls(next((folder / "bin").rglob("Rig.dll")))

    def command(self, *arguments: object) -> list[str]:
        return ["dotnet", str(self.program), *map(str, arguments)]

    def play(self, poses: Path | Iterable[Step], address: str, *options: object) -> dict[str, list[Any]]:
        """The lines that the rig prints, by their type. Raises `ChildProcessError` if it fails."""
        file, steps = (poses, b"") if isinstance(poses, Path) else ("-", as_lines(poses))
        printed: dict[str, list[Any]] = {}
        for line in map(json.loads, _run(self.command(file, "--server", address, *options), steps)):
            printed.setdefault(line["type"], []).append(line)
        return printed


def _run(command: list[str], given: bytes = b"") -> list[bytes]:
    finished = subprocess.run(command, input=given, capture_output=True, check=False)
    if finished.returncode:
        raise ChildProcessError((finished.stderr or finished.stdout).decode(errors="replace").strip())
    return finished.stdout.splitlines()
