"""A replay in words, and as JUnit XML."""

from pathlib import Path

import numpy as np

from airglyph.evaluation.junit import Case, write_junit
from airglyph.evaluation.replay import Outcome, Replay
from airglyph.plain_text import printable
from airglyph_protocol.lines import LineRecognition
from airglyph_protocol.messages import Candidates, Error, Line, Reply

LISTED = 20
"""Differences that the summary spells out. The JUnit file has them all."""


def summarise(replay: Replay) -> str:
    """What changed, accuracy, latency and the verdict, as plain text."""
    shifted = [outcome for outcome in replay.outcomes if outcome.shifted]
    median, p99, worst = np.percentile([outcome.latency_ms for outcome in replay.outcomes], [50, 99, 100])
    lines = [
        *_listing("Changed" if replay.recorded else "Wrong", replay.misses),
        *_listing("Changed only in lower ranks or by a tie", shifted),
        f"Played    {len(replay.outcomes):,} from {replay.path}",
    ]
    if uncompared := len(replay.outcomes) - len(replay.compared):
        lines.append(f"Skipped   {uncompared:,} with no recorded answer to compare")
    lines += [
        f"Accuracy  {_accuracy(replay)}",
        f"Latency   median {median:.1f} ms, 99th percentile {p99:.1f} ms, worst {worst:.1f} ms",
        f"Result    {_verdict(replay)}",
    ]
    return "\n".join(map(printable, lines))


def write_report(replay: Replay, path: Path) -> None:
    """A case for each request and one for the accuracy. It holds failures only if the replay regressed."""
    regressed = replay.regressed
    overall = f"{_accuracy(replay)}; {_verdict(replay)}"
    cases = [Case("accuracy", 0, "failure" if regressed else "passed", overall)]
    cases += [_case(outcome, regressed) for outcome in replay.outcomes]
    write_junit(path, printable(replay.path.name), cases)


def _case(outcome: Outcome, regressed: bool) -> Case:
    name, seconds = printable(outcome.name), outcome.latency_ms / 1000
    if outcome.expected is None:
        return Case(name, seconds, "skipped", "no recorded answer to compare")
    if outcome.matches and not outcome.shifted:
        return Case(name, seconds)
    failed = regressed and not outcome.matches
    return Case(name, seconds, "failure" if failed else "passed", printable(_difference(outcome)))


def _listing(title: str, outcomes: list[Outcome]) -> list[str]:
    if not outcomes:
        return []
    lines = [f"  {outcome.name}: {_difference(outcome)}" for outcome in outcomes[:LISTED]]
    if len(outcomes) > LISTED:
        lines.append(f"  and {len(outcomes) - LISTED:,} more")
    return [f"{title} ({len(outcomes):,}):", *lines, ""]


def _difference(outcome: Outcome) -> str:
    if outcome.expected is None or isinstance(outcome.expected, str):
        return f"labelled {outcome.expected}, got {_describe(outcome.reply)}"
    return f"was {_describe(outcome.expected)}, now {_describe(outcome.reply)}"


def _describe(reply: Reply) -> str:
    if isinstance(reply, Error):
        return f"error {reply.code} ({reply.message})"
    if isinstance(reply, Line):
        return f'"{LineRecognition(reply.angle, reply.symbols).text}" at {reply.angle:.0f} degrees'
    if not isinstance(reply, Candidates):
        return "done"
    labels = [candidate.label for candidate in reply.candidates]
    best = "".join(f"{candidate.label} {candidate.score:.2f}" for candidate in reply.candidates[:1])
    rest = f" (then {', '.join(labels[1:])})" if labels[1:] else ""
    return f"{'unknown, nearest ' if reply.unknown else ''}{best}{rest}"


def _accuracy(replay: Replay) -> str:
    total = len(replay.compared)
    share = f"{replay.accuracy:.1%} ({total - len(replay.misses):,} of {total:,})"
    if replay.recorded:
        return f"{share} as recorded"
    offered = sum(outcome.offered for outcome in replay.outcomes) / total
    return f"{share} top-1, {offered:.1%} top-5"


def _verdict(replay: Replay) -> str:
    minimum = f"the minimum of {replay.min_accuracy:.1%}"
    return f"regression: below {minimum}" if replay.regressed else f"passed: meets {minimum}"
