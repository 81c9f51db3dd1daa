"""A normalizer is a named pipeline of steps."""

from dataclasses import dataclass, replace

from normeval_hf.core.errors import InputError
from normeval_hf.normalizers.keeping import Keep, Restoring
from normeval_hf.normalizers.steps import ReadyStep, Step


@dataclass(frozen=True)
class Pipeline:
    name: str
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        if self.steps and isinstance(self.steps[0], Restoring):
            step = self.steps[0].name
            raise InputError(f"{step} works on the steps before it, as in snowball+{step}.")
        if any(isinstance(step, ReadyStep) for step in self.steps[1:]):
            raise InputError(f"{self.name}: text that is already normalized can only come first.")
        if sum(map(_learns, self.steps)) > 1:
            raise InputError(f"{self.name}: a pipeline can have one repair.")

    @property
    def control(self) -> bool:
        """A yardstick, which is never recommended."""
        return not self.steps or any(step.name.startswith("truncate:") for step in self.steps)

    @property
    def is_ready_made(self) -> bool:
        return any(isinstance(step, ReadyStep) for step in self.steps)

    @property
    def notices(self) -> list[str]:
        return [notice for step in self.steps for notice in step.notices]

    @property
    def repair(self) -> Keep | None:
        return next((step for step in self.steps if isinstance(step, Keep) and step.learned), None)

    @property
    def learns(self) -> bool:
        """Whether a step learns from labelled rows."""
        return any(map(_learns, self.steps))

    @property
    def is_fitted(self) -> bool:
        return all(step.words is not None for step in self.steps if _learns(step))

    @property
    def fixed_steps(self) -> tuple[Step, ...]:
        """Those that do not learn."""
        return tuple(step for step in self.steps if not _learns(step))

    def before(self, step: Step) -> "Pipeline":
        return replace(self, steps=self.steps[: self.steps.index(step)])

    def with_repair(self, words: tuple[str, ...]) -> "Pipeline":
        steps = (replace(step, words=words) if _learns(step) else step for step in self.steps)
        return replace(self, steps=tuple(steps))

    def without(self, at: int) -> "Pipeline":
        steps = [*self.steps[:at], *self.steps[at + 1 :]]
        while steps and isinstance(steps[0], Restoring):  # with nothing before it, it does nothing
            del steps[0]
        return Pipeline(f"{self.name} without {self.steps[at].name}", tuple(steps))


def _learns(step: Step) -> bool:
    return isinstance(step, Keep) and step.learned
