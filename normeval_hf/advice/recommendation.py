"""The choice, as a report keeps it."""

from msgspec import UNSET, Struct, UnsetType

from normeval_hf.advice.characters import CharacterTrial
from normeval_hf.advice.choice import Certainty, Choice, Decision, for_compression
from normeval_hf.advice.reasons import Roles, action, reasons
from normeval_hf.core.options import Options
from normeval_hf.core.records import TaskRecord


class Recommendation(Struct, frozen=True):
    normalizer: str | None
    for_compression: str | None
    reason: str
    decision: Decision
    certainty: Certainty | None = None
    action: str = ""  # the reason's first sentence; an older report has none
    holds_for: str | None = None  # the model that was tested
    with_characters: CharacterTrial | None = None
    rows_needed: int | UnsetType | None = UNSET  # only in a report that was saved with it


def recommend(
    choice: Choice,
    characters: CharacterTrial | None,
    options: Options,
    task: TaskRecord | None,
    roles: Roles,
) -> Recommendation:
    what_to_do = action(choice, options)
    compressor = for_compression(choice.candidates)
    return Recommendation(
        normalizer=choice.chosen.name if choice.chosen else None,
        for_compression=compressor.name if compressor else None,
        reason=" ".join([what_to_do, *reasons(choice, characters, options, roles)]),
        decision=choice.decision,
        certainty=choice.certainty,
        action=what_to_do,
        holds_for=task.subject if task else None,
        with_characters=characters,
    )
