"""A normalizer that was made for another language or tokenizer than the run's, as one step."""

from dataclasses import KW_ONLY, dataclass
from functools import partial

import pyarrow as pa

from normeval_hf.core.names import name_of
from normeval_hf.core.options import Options
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.runner import Runner
from normeval_hf.normalizers.steps import TextStep


@dataclass(frozen=True, eq=False, repr=False)
class Nested(TextStep):
    _: KW_ONLY
    pipeline: Pipeline
    options: Options


def nested(pipeline: Pipeline, options: Options) -> Nested:
    versions = "+".join(step.version for step in pipeline.steps)
    tokenizer = name_of(options.tokenizer) if callable(options.tokenizer) else options.tokenizer
    return Nested(
        partial(_normalized, pipeline, options),
        f"{versions}({options.language_tag or 'none'},{tokenizer})",
        pipeline=pipeline,
        options=options,
        name=pipeline.name,
        foreign=callable(options.tokenizer) or any(step.foreign for step in pipeline.steps),
        notices=tuple(pipeline.notices),
    )


def unnested(pipeline: Pipeline, options: Options) -> tuple[Pipeline, Options]:
    """If such a step is the whole pipeline, what is inside it."""
    match pipeline.steps:
        case (Nested() as step,):
            return step.pipeline, step.options
    return pipeline, options


def _normalized(pipeline: Pipeline, options: Options, texts: list[str]) -> list[str]:
    column = pa.chunked_array([texts], pa.large_string())
    return list(Runner(options).run(pipeline, column).to_pylist())
