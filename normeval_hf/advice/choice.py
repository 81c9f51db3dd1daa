"""Which normalizer to use, if any."""

import math
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Literal

from normeval_hf.advice.verdict import Candidate
from normeval_hf.core.options import ALPHA

Decision = Literal["use", "leave", "undecided"]
_LEAST_COMPRESSION = 1.01
_MUCH_GENTLER = 0.02  # in distortion
# Standard errors that a difference, and an equivalence, must span to show four times in five.
_TO_DIFFER = 2.8
_TO_EQUAL = 2.5


class Drawback(Enum):
    """Why a candidate loses a tie."""

    LEARNS = auto()  # and its plain twin ties with it
    LOSES_WORDS = auto()
    DISTORTS = auto()
    GAINS_LESS = auto()


@dataclass(frozen=True)
class Choice:
    decision: Decision
    tools: list[Candidate]  # neither controls nor the baseline
    tested: list[Candidate]  # of those; the highest gain first
    tied: list[Candidate] = field(default_factory=list)  # helpful, and not shown to trail the best
    chosen: Candidate | None = None
    drawbacks: dict[Candidate, Drawback] = field(default_factory=dict)  # of the rest of the tied


def choose(candidates: list[Candidate]) -> Choice:
    tools = [tool for tool in candidates if not tool.control and tool.verdict != "baseline"]
    tested = sorted((tool for tool in tools if tool.effect), key=lambda tool: -tool.gain)
    helpful = [tool for tool in tested if tool.verdict == "helpful"]
    if not helpful:
        is_settled = bool(tools) and all(tool.verdict in ("neutral", "harmful") for tool in tools)
        return Choice("leave" if is_settled else "undecided", tools, tested)
    tied = [tool for tool in helpful if tool.p_against(helpful[0]) >= ALPHA]
    chosen, drawbacks = _break_tie(tied)
    return Choice("use", tools, tested, tied, chosen, drawbacks)


def _break_tie(tied: list[Candidate]) -> tuple[Candidate, dict[Candidate, Drawback]]:
    """Each rule puts out some of those that the rules before it have left."""
    drawbacks: dict[Candidate, Drawback] = {}

    def without(losers: list[Candidate], drawback: Drawback) -> list[Candidate]:
        drawbacks.update(dict.fromkeys(losers, drawback))
        return [tool for tool in tied if tool not in drawbacks]

    left = without(_with_plain_twin_among(tied), Drawback.LEARNS)
    lossy = [tool for tool in left if any(loss.lost for loss in tool.losses.values())]
    if lossy != left:
        left = without(lossy, Drawback.LOSES_WORDS)
    most_distortion = min(tool.score("distortion") for tool in left) + _MUCH_GENTLER
    rough = [tool for tool in left if tool.score("distortion") > most_distortion]
    chosen, *weaker = without(rough, Drawback.DISTORTS)
    without(weaker, Drawback.GAINS_LESS)
    return chosen, drawbacks


def _with_plain_twin_among(candidates: list[Candidate]) -> list[Candidate]:
    names = {candidate.name for candidate in candidates}
    return [candidate for candidate in candidates if candidate.plain_twin in names]


def growth_needed(tested: list[Candidate], margin: float) -> float | None:
    """How many times the rows would settle it, if the changes are what they seem to be."""

    def growth(tool: Candidate) -> float:
        could_differ = tool.gain < 0 or tool.gain >= margin
        error_to_differ = abs(tool.gain) / _TO_DIFFER if could_differ else 0
        error_to_equal = (margin - abs(tool.gain)) / _TO_EQUAL
        enough = max(error_to_differ, error_to_equal, margin / 5)
        return max(1.5, (tool.tested.estimate.error / enough) ** 2) if enough else math.inf

    unsure = [tool for tool in tested if tool.verdict == "inconclusive" and not tool.tested.blind]
    # A single tool that helps would settle it; otherwise each must be shown not to.
    promising = [growth(tool) for tool in unsure if tool.gain >= margin]
    times = min(promising) if promising else max(map(growth, unsure), default=math.inf)
    return times if math.isfinite(times) else None


def for_compression(candidates: list[Candidate]) -> Candidate | None:
    """The paper's rule: the most effective tool within the gate."""

    def effectiveness(tool: Candidate) -> float:
        return tool.score("effectiveness", tool.score("compression") * tool.score("meaning", 1))

    safe = [
        tool
        for tool in candidates
        if tool.within_gate and tool.verdict != "harmful" and not tool.control
    ]
    learners = _with_plain_twin_among(safe)
    compressing = [
        tool
        for tool in safe
        if tool not in learners and tool.score("compression") > _LEAST_COMPRESSION
    ]
    return max(compressing, key=effectiveness, default=None)
