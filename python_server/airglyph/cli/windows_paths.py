"""Expanding `~`, `*` and `?` in paths, which Windows shells leave to the program.

Click would do that to every argument, and so change a label or a name without a word.
"""

import glob
import os.path
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any


def expanding_paths(command: Callable[..., Any]) -> Callable[..., Any]:
    """`command`, with each `Path` among its arguments expanded. Only a list of them takes patterns."""

    @wraps(command)
    def run(**arguments: Any) -> Any:
        return command(**{name: _expanded(value) for name, value in arguments.items()})

    return run


def typed_path(text: str | Path) -> Path:
    """With `~` expanded. An argument that is only sometimes a path arrives as text, and needs this."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 - `Path.expanduser` can raise for ~draft.csv


def _expanded(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, Path) for item in value):
        return [match for path in value for match in _matches(_expanded(path))]
    if isinstance(value, Path):
        return typed_path(value)
    return value


def _matches(pattern: Path) -> list[Path]:
    """A pattern that matches nothing stays, for the command to refuse. `[` is a letter of a name."""
    found = glob.glob(str(pattern).replace("[", "[[]"), recursive=True)  # noqa: PTH207 - it may be absolute
    return [Path(name) for name in sorted(found)] or [pattern]
