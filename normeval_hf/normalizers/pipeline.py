"""A normalizer is a named pipeline of steps."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile, takewhile

from normeval_hf.core.errors import InputError, counted
from normeval_hf.normalizers.cleaning import StopWords
from normeval_hf.normalizers.keeping import RestoringStep
from normeval_hf.normalizers.steps import ReadyStep, Step, StepFailed, WordStep
from normeval_hf.normalizers.training import Training
from normeval_hf.text.words import WORD, has_letter


@dataclass(frozen=True)
class Pipeline:
    name: str
    steps: tuple[Step, ...]
    is_added: bool = False  # a control that the user did not name

    def __post_init__(self) -> None:
        if self.steps and isinstance(self.steps[0], RestoringStep):
            first = self.steps[0].name
            raise InputError(f"{first} works on the steps before it, as in snowball+{first}.")
        if any(isinstance(step, ReadyStep) for step in self.steps[1:]):
            raise InputError(f"{self.name}: text that is already normalized can only come first.")
        # With a second one, the steps between them would have to run again for each fold.
        learning = [step for step in self.steps if step.learns]
        if len(learning) > 1:
            raise InputError(f"{self.name}: a pipeline can have one {learning[0].name}.")

    @property
    def control(self) -> bool:
        """A yardstick, which is never recommended."""
        return not self.steps or any(step.name.startswith("truncate:") for step in self.steps)

    @property
    def is_ready_made(self) -> bool:
        return any(isinstance(step, ReadyStep) for step in self.steps)

    @property
    def notices(self) -> list[str]:
        notices = [notice for step in self.steps for notice in step.notices]
        for index, step in enumerate(self.steps):
            if isinstance(step, StopWords):
                with suppress(StepFailed):  # the corpus may not have the word that a tool fails on
                    notices += _about_order(self.steps[:index], step)
        return notices

    @property
    def learns(self) -> bool:
        """Whether a step learns from labelled rows."""
        return any(step.learns for step in self.steps)

    @property
    def is_fitted(self) -> bool:
        """Whether no step still has to learn."""
        return all(step.is_fitted for step in self.steps)

    @property
    def fixed_steps(self) -> tuple[Step, ...]:
        """Those that do not learn."""
        return tuple(step for step in self.steps if not step.learns)

    def before_learning(self) -> Pipeline:
        """The steps before the one that learns."""
        return replace(self, steps=tuple(takewhile(lambda step: not step.learns, self.steps)))

    def fit(self, training: Training) -> Pipeline:
        return replace(self, steps=tuple(step.fit(training) for step in self.steps))

    def without(self, index: int) -> Pipeline:
        others = self.steps[:index] + self.steps[index + 1 :]
        # With nothing before it, a restoring step does nothing.
        steps = dropwhile(lambda step: isinstance(step, RestoringStep), others)
        return Pipeline(f"{self.name} without {self.steps[index].name}", tuple(steps))


def _about_order(earlier: tuple[Step, ...], stop_list: StopWords) -> list[str]:
    """A stemmer makes "wa" of "was", and a stop list after it does not know that form."""
    tools = [
        step
        for step in earlier
        if isinstance(step, WordStep) and not isinstance(step, StopWords) and not step.slow
    ]
    if not tools:
        return []
    words = [word for word in stop_list.words or () if WORD.fullmatch(word) and has_letter(word)]
    forms = words
    for tool in tools:
        forms = tool.forms_of(forms, cache=False)
    missed = [
        (word, form)
        for word, form in zip(words, forms, strict=True)
        if any(stop_list.forms_of(form.split(), cache=False))
    ]
    if not missed:
        return []
    word, form = missed[0]
    names = "+".join(tool.name for tool in tools)
    return [
        f"{names} comes before {stop_list.name}, and changes {counted(len(missed), 'stop word')} "
        f"into forms that are not dropped, such as {word!r} into {form!r}. "
        f"Put {stop_list.name} first."
    ]
