"""The `airglyph_replay` fixture. pytest loads this module in every project, so it imports nothing heavy."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from airglyph.evaluation.replay import Replay


@pytest.fixture
def airglyph_replay() -> Callable[..., "Replay"]:
    """Replay a recording or labelled drawings through a real socket, and fail the test on a regression.

    Call it with the file, and any of `address`, `model`, `library`, `method`, `paced`, `min_accuracy`
    and `timeout`. It returns the `Replay`.
    """
    from airglyph.evaluation.replay_file import replay_file
    from airglyph.evaluation.replay_report import summarise

    def replay(path: Path | str, **settings: Any) -> "Replay":
        result = replay_file(path, **settings)
        if result.regressed:
            pytest.fail(summarise(result), pytrace=False)
        return result

    return replay
