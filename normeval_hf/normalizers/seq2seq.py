"""`hf:MODEL`: a seq2seq model that turns one word into its lemma."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

from normeval_hf.core.options import Options
from normeval_hf.models.devices import device_errors, device_name, pick_device
from normeval_hf.models.pretrained import Checkpoint, quiet
from normeval_hf.normalizers.steps import WordStep
from normeval_hf.normalizers.tools.tool import versions


def from_model(name: str, options: Options) -> WordStep:
    checkpoint = Checkpoint.find("normalizer", name)
    _load(checkpoint, options.device)  # so that a bad model fails before any scoring
    generate = partial(_generate, checkpoint, options.device, options.batch_size or 128)
    version = f"{checkpoint.revision}+{versions('transformers')}"
    return WordStep(generate, version, slow=True, device=device_name(options))


@lru_cache(maxsize=2)
def _load(checkpoint: Checkpoint, device: str | None) -> tuple[Any, Any]:
    tokenizer = checkpoint.load_tokenizer()
    model = checkpoint.load_model("AutoModelForSeq2SeqLM")
    torch_device = pick_device(device)
    with device_errors(torch_device):
        return model.to(torch_device).eval(), tokenizer


def _generate(
    checkpoint: Checkpoint, device: str | None, batch_size: int, words: list[str]
) -> Iterator[str]:
    model, tokenizer = _load(checkpoint, device)
    for start in range(0, len(words), batch_size):
        batch = words[start : start + batch_size]
        with quiet(), device_errors(model.device):
            inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            inputs = inputs.to(model.device)
            outputs = model.generate(
                inputs["input_ids"],
                attention_mask=inputs["attention_mask"],
                do_sample=False,
                max_new_tokens=64,
            )
        yield from map(str.strip, tokenizer.batch_decode(outputs, skip_special_tokens=True))
