"""What to type next, to ship the advice."""

import shlex
from dataclasses import dataclass

from normeval_hf.normalizers.recipe import Recipe
from normeval_hf.report.data import Details, Summary
from normeval_hf.report.measured import training_of

_FIT = "pipeline().fit(texts, labels)"


@dataclass(frozen=True)
class Shell:
    """A report that the command printed."""

    saved_as: str | None  # its JSON file
    saving: list[str]  # the arguments that would save it, if it is not saved


def next_step(data: Summary, details: Details, shell: Shell | None) -> list[str]:
    """A sentence, and then each line to type. Nothing, if there is nothing to ship."""
    if data.recommendation.decision == "undecided":
        return []
    name = data.recommendation.normalizer
    if data.advised and not isinstance(details.normalizers.get(data.advised), Recipe):
        return []
    training = training_of(data)
    has_pipeline = bool(training and all(model.built_in for model in training.classifiers))
    if not name and not has_pipeline:
        return []

    if shell is None:
        call = _FIT if has_pipeline else f"normalizer({name!r}).transform(texts)"
        return ["Next:", f"report.{call}"]
    if shell.saved_as is None:
        return ["Next, save this report to ship what it measured:", _command(*shell.saving)]
    load = f"normeval_hf.Report.load({shell.saved_as!r})"
    if not name:
        return ["Next, train the measured model in Python:", f"{load}.{_FIT}"]
    take = _command("show", shell.saved_as, f"--normalizer={name}", "-o", "normalizer.json")
    if has_pipeline:
        title = "Next, train the measured model in Python, or take the normalizer alone:"
        return [title, f"{load}.{_FIT}", take]
    apply = _command("apply", "normalizer.json", "FILE", "-o", "OUTPUT")
    return ["Next, take the normalizer and apply it to your file:", take, apply]


def _command(*arguments: str) -> str:
    return shlex.join(["normeval-hf", *arguments])
