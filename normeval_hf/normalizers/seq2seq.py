"""`hf:MODEL`: a seq2seq model that turns one word into its lemma."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.models.pretrained import Checkpoint, pick_device, quiet
from normeval_hf.normalizers.steps import WordStep
from normeval_hf.normalizers.tools.tool import versions


def from_model(name: str, options: Options) -> WordStep:
    checkpoint = Checkpoint.find("normalizer", name)
    _load(checkpoint, options.device)
    generate = partial(_generate, checkpoint, options.device, options.batch_size or 128)
    return WordStep(generate, f"{checkpoint.revision}+{versions('transformers')}", slow=True)


@lru_cache(maxsize=2)
def _load(checkpoint: Checkpoint, device: str | None) -> tuple[Any, Any]:
    tokenizer = checkpoint.load_tokenizer()
    return checkpoint.load_model("AutoModelForSeq2SeqLM").to(pick_device(device)).eval(), tokenizer


def _generate(source: Checkpoint, device: str | None, size: int, words: list[str]) -> Iterator[str]:
    model, tokenizer = _load(source, device)
    for start in range(0, len(words), size):
        with quiet():
            batch = tokenizer(
                words[start : start + size], padding=True, truncation=True, return_tensors="pt"
            ).to(model.device)
            ids, mask = batch["input_ids"], batch["attention_mask"]
            made = model.generate(ids, attention_mask=mask, do_sample=False, max_new_tokens=64)
        yield from map(str.strip, tokenizer.batch_decode(made, skip_special_tokens=True))
