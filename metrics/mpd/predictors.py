"""The `model` option as a function from texts to predictions."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from normeval_hf.core.cache import Cache
from normeval_hf.core.errors import InputError
from normeval_hf.core.names import name_of
from normeval_hf.core.options import Options, TaskName
from normeval_hf.core.progress import waiting
from normeval_hf.models import pretrained
from normeval_hf.models.devices import device_errors, device_name, pick_device
from normeval_hf.models.pretrained import Checkpoint
from normeval_hf.normalizers.script import users_code

from .classifiers import is_fitted
from .matching import APPLIES

TEMPLATE = "This example is {}."  # the default of transformers' pipeline


@dataclass(frozen=True)
class Predictor:
    name: str
    predict: Callable[[list[str]], Any]
    batch: int
    classes: list[Any] | None = None  # if it states them
    estimator: Any = None  # the object whose method `predict` is
    # Of a pretrained model:
    revision: str | None = None
    device: str | None = None
    tokenizer: Any = None
    numbered_classes: tuple[str, ...] = ()  # a classifier's labels, by their numbers
    template: str | None = None  # of a zero-shot model's hypothesis


def predictor(options: Options, classes: list[str], task: TaskName) -> Predictor:
    model = users_code(options.model)
    if isinstance(model, str | os.PathLike):
        return _pretrained(os.fspath(model), classes, task, options)
    if hasattr(model, "fit") and hasattr(model, "predict"):
        if hasattr(model, "__sklearn_tags__") and not is_fitted(model):
            raise InputError(
                "model is not a fitted classifier or regressor. Fit it, or give it in classifiers "
                "to have it trained on each side."
            )
        known = list(model.classes_) if hasattr(model, "classes_") else None
        return Predictor(name_of(model), model.predict, options.batch_size or 2000, known, model)
    if not callable(model):
        raise InputError("model must be a fitted estimator, a function of texts, or a Hub id.")
    estimator = getattr(model, "__self__", None)
    return Predictor(name_of(model), model, options.batch_size or 32, estimator=estimator)


def _pretrained(spec: str, classes: list[str], task: TaskName, options: Options) -> Predictor:
    zero_shot = spec.startswith("zero-shot:")
    given = spec.removeprefix("zero-shot:").removeprefix("hf:")
    checkpoint = Checkpoint.find("model", given)
    name = spec.removesuffix(given) + checkpoint.name  # without a revision
    with waiting("loading the model"):
        import transformers

        tokenizer, dtype = checkpoint.load_tokenizer(), pretrained.torch_type(options.precision)
        model = checkpoint.load_model("AutoModelForSequenceClassification", dtype=dtype)
    labels = [model.config.id2label[number] for number in range(model.config.num_labels)]
    if task == "numbers" and zero_shot:
        raise InputError(f"{spec} needs the names of classes, and the labels are numbers.")
    if zero_shot and not any(label.lower().startswith("entail") for label in labels):
        raise InputError(
            f"{spec} needs an NLI model, and its labels are: {', '.join(labels[:10])}."
        )
    if zero_shot and any(label.lstrip("-").isdigit() for label in classes):
        raise InputError(f"{spec} needs the names of the classes, and the labels are numbers.")
    # The pipeline looks for entailment here. If it is missing, the last class is taken for it.
    model.config.label2id = {label: number for number, label in enumerate(labels)}
    tokenizer.model_max_length = pretrained.window(tokenizer, model.config)
    kind = "zero-shot-classification" if zero_shot else "text-classification"
    device = pick_device(options.device)
    with device_errors(device):
        model.to(device)
    with pretrained.loading("model", spec):
        pipeline = transformers.pipeline(kind, model=model, tokenizer=tokenizer, device=device)
    size = options.batch_size or (16 if tokenizer.pad_token else 1)
    run: Callable[..., list[Any]] = partial(_zero_shot, classes, task) if zero_shot else _classify
    is_regressor = task == "numbers" and len(labels) == 1
    if is_regressor:
        run = _regress
    elif task == "multi-label" and not zero_shot:
        run = _tag
    how = classes if zero_shot else None, checkpoint.name, checkpoint.revision, options.precision
    runs_on = device_name(options)
    cache = Cache(options.cache, "predictions", *how, task, runs_on, packages=pretrained.LIBRARIES)

    def made(texts: list[str]) -> list[bytes]:
        with pretrained.quiet(), device_errors(device):
            return [json.dumps(answer).encode() for answer in run(pipeline, texts, size)]

    def predict(texts: list[str]) -> list[Any]:
        return list(map(json.loads, cache.through(texts, made)))

    known_classes = classes if zero_shot else labels
    return Predictor(
        name=name,
        predict=predict,
        batch=4 * size,
        classes=None if is_regressor else known_classes,
        revision=checkpoint.revision,
        device=runs_on,
        tokenizer=tokenizer,
        numbered_classes=() if zero_shot else tuple(labels),
        template=TEMPLATE if zero_shot else None,
    )


def _classify(pipeline: Any, texts: list[str], size: int) -> list[str]:
    return [answer["label"] for answer in pipeline(texts, batch_size=size, truncation=True)]


def _tag(pipeline: Any, texts: list[str], size: int) -> list[list[str]]:
    rows = pipeline(
        texts, batch_size=size, truncation=True, top_k=None, function_to_apply="sigmoid"
    )
    return [[answer["label"] for answer in row if answer["score"] >= APPLIES] for row in rows]


def _regress(pipeline: Any, texts: list[str], size: int) -> list[float]:
    answers = pipeline(texts, batch_size=size, truncation=True, function_to_apply="none")
    return [answer["score"] for answer in answers]


def _zero_shot(
    classes: list[str], task: TaskName, pipeline: Any, texts: list[str], size: int
) -> list[Any]:
    worded = {name.replace("_", " "): name for name in classes}
    texts = [text if text.strip() else "." for text in texts]  # the pipeline refuses an empty one
    several = task == "multi-label"
    answers = pipeline(
        texts, list(worded), hypothesis_template=TEMPLATE, multi_label=several, batch_size=size
    )
    if not several:
        return [worded[answer["labels"][0]] for answer in answers]
    rows = (zip(answer["labels"], answer["scores"], strict=True) for answer in answers)
    return [[worded[label] for label, score in row if score >= APPLIES] for row in rows]
