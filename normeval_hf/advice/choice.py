"""Which normalizer to use, if any. A user must ship something, so this does not wait for proof."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal

from normeval_hf.advice.verdict import NEGATIONS, Candidate
from normeval_hf.core.options import ALPHA
from normeval_hf.core.significance import Estimate

Decision = Literal["use", "leave", "undecided"]
Certainty = Literal["shown", "likely"]
_LEAST_COMPRESSION = 1.01
_MUCH_GENTLER = 0.02  # in distortion


class Drawback(Enum):
    """Why a candidate loses a tie."""

    LEARNS = auto()  # and its plain twin ties with it
    LOSES_WORDS = auto()
    DISTORTS = auto()
    GAINS_LESS = auto()


@dataclass(frozen=True)
class Choice:
    decision: Decision
    certainty: Certainty | None
    candidates: list[Candidate]
    tied: list[Candidate] = field(default_factory=list)  # worth using, and close to the best
    chosen: Candidate | None = None
    drawbacks: dict[Candidate, Drawback] = field(default_factory=dict)  # of the rest of the tied
    is_stand_in: bool = False  # the task was made from the rows, and is not the user's own


def tools_among(candidates: list[Candidate]) -> list[Candidate]:
    return [tool for tool in candidates if not tool.control and tool.verdict != "baseline"]


def measured_among(candidates: list[Candidate]) -> list[Candidate]:
    """The tools whose change the task could see, the highest gain first."""
    tools = [tool for tool in tools_among(candidates) if tool.effect and not tool.effect.blind]
    return sorted(tools, key=lambda tool: -tool.gain)


def is_worth_acting_on(size: float, change: Estimate, margin: float) -> bool:
    """Whether a gain or a loss of this size stands out from the noise, and could matter."""
    return size > 0 and size >= change.error and size >= margin / 2


def could_gain(tool: Candidate, margin: float) -> bool:
    _, highest = tool.tested.estimate.interval(0.90)
    return highest > 0 and highest >= margin


def choose(candidates: list[Candidate], margin: float, is_stand_in: bool = False) -> Choice:
    choice = _on_the_task(candidates, margin)
    if is_stand_in and choice.certainty:
        return replace(choice, certainty="likely", is_stand_in=True)
    return choice


def _on_the_task(candidates: list[Candidate], margin: float) -> Choice:
    measured = measured_among(candidates)
    if not measured:
        return Choice("undecided", None, candidates)
    worth_using = [
        tool for tool in measured if is_worth_acting_on(tool.gain, tool.tested.estimate, margin)
    ]
    if not worth_using:
        all_measured = len(measured) == len(tools_among(candidates))
        is_shown = all_measured and not any(could_gain(tool, margin) for tool in measured)
        return Choice("leave", "shown" if is_shown else "likely", candidates)
    best = worth_using[0]
    # On few rows a test tells no two tools apart, so a gap that would matter is never a tie.
    close = [tool for tool in worth_using if best.gain - tool.gain <= margin]
    tied = [tool for tool in close if tool.p_against(best) >= ALPHA]
    chosen, drawbacks = _break_tie(tied)
    certainty: Certainty = "shown" if chosen.verdict == "helpful" else "likely"
    return Choice("use", certainty, candidates, tied, chosen, drawbacks)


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


def for_compression(candidates: list[Candidate]) -> Candidate | None:
    """The paper's rule: the most effective tool within the gate. It must also keep negation."""

    def effectiveness(tool: Candidate) -> float:
        return tool.score("effectiveness", tool.score("compression") * tool.score("meaning", 1))

    safe = [
        tool
        for tool in candidates
        if tool.within_gate
        and tool.verdict != "harmful"
        and not tool.control
        and not tool.losses[NEGATIONS].lost
    ]
    learners = _with_plain_twin_among(safe)
    compressing = [
        tool
        for tool in safe
        if tool not in learners and tool.score("compression") > _LEAST_COMPRESSION
    ]
    return max(compressing, key=effectiveness, default=None)
