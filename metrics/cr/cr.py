from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    references (list of str): the original texts. With `sources` they are the gold forms, which
        this metric does not read.
    sources (list of str, optional): the original texts.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    details (bool, default False): add `cr_details`, with the signature.

Returns:
    cr (float): 1 for unchanged text, and higher for a smaller vocabulary.
    cr_vocabulary_original (int): distinct words before.
    cr_vocabulary_normalized (int): distinct words after.

Examples:
    >>> cr = evaluate.load("./metrics/cr")
    >>> original = ["The cats were running", "A cat runs"]
    >>> normalized = ["the cat were run", "a cat run"]
    >>> cr.compute(predictions=normalized, references=original)
    {'cr': 1.4, 'cr_vocabulary_original': 7, 'cr_vocabulary_normalized': 5}
"""


class Cr(module.Module):
    """Compression Ratio (CR): how much a normalizer shrinks the vocabulary.

        CR = distinct words before ÷ distinct words after

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
