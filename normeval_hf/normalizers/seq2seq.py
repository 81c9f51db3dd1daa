"""`hf:MODEL`: a seq2seq model that turns one word into its lemma."""

from collections.abc import Iterator

from normeval_hf.models import pretrained
from normeval_hf.normalizers.base import Normalizer
from normeval_hf.options import Options


def from_model(name: str, options: Options) -> Normalizer:
    device = pretrained.pick_device(options.device)
    checkpoint = pretrained.Checkpoint.find("normalizer", name)
    tokenizer = checkpoint.load_tokenizer()
    model = checkpoint.load_model("AutoModelForSeq2SeqLM").to(device).eval()
    size = options.batch_size or 128

    def generate(words: list[str]) -> Iterator[str]:
        for start in range(0, len(words), size):
            with pretrained.quiet():
                batch = tokenizer(
                    words[start : start + size], padding=True, truncation=True, return_tensors="pt"
                ).to(device)
                ids, mask = batch["input_ids"], batch["attention_mask"]
                made = model.generate(ids, attention_mask=mask, do_sample=False, max_new_tokens=64)
            yield from map(str.strip, tokenizer.batch_decode(made, skip_special_tokens=True))

    return Normalizer(name, words=generate, version=checkpoint.revision)
