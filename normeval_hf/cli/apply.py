"""`normeval-hf apply`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from normeval_hf.cli.inputs import refuse_overwriting
from normeval_hf.cli.wording import as_flag
from normeval_hf.core.errors import InputError, counted
from normeval_hf.core.escaping import plain
from normeval_hf.core.messages import worded
from normeval_hf.core.options import Options
from normeval_hf.corpus.reading import Reading
from normeval_hf.normalizers.building import rebuilt
from normeval_hf.normalizers.choose import Chooser
from normeval_hf.normalizers.pipeline import Pipeline
from normeval_hf.normalizers.recipe import read_recipe
from normeval_hf.normalizers.specs import is_saved, paths_in
from normeval_hf.shipping.files import apply_to_file


def apply(
    normalizer: str,
    source: Path,
    output: Path,
    language: str | None,
    tokenizer: str | None,
    allow_code: bool,
    **reading: Any,
) -> None:
    refuse_overwriting([output], [source, *paths_in(normalizer)])
    options = Options.of(language=language, tokenizer=tokenizer)
    with redirect_stdout(sys.stderr):
        if is_saved(normalizer) and Path(normalizer).is_file():
            recipe, given = read_recipe(Path(normalizer)), options
            options = recipe.options()
            for name in given.named:
                if getattr(given, name) != getattr(options, name):
                    raise InputError(f"{normalizer} has its own {name}, {getattr(options, name)}.")
            pipeline = Pipeline(normalizer, rebuilt(recipe, allow_code, options))
        else:
            pipeline = Chooser(None, options).pipeline(normalizer)
        applied = apply_to_file(pipeline, options, source, output, Reading(**reading))
        for line in (*applied.notices, *pipeline.notices):
            print(plain(worded(line, as_flag)))
        changes = f"{applied.changed:,} of {counted(applied.cells, 'cell')} with text changed"
        print(plain(f"Wrote {output}: {changes}."))
