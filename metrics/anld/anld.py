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
    details (bool, default False): add `anld_details`, with the signature and each word's form,
        count and distance.

Returns:
    anld (float): 0 for unchanged text. Lower is gentler.
    anld_changed (float): the share of distinct words that changed.
    anld_deleted (float): the share of distinct words that were deleted.
    anld_inserted (float): the share of output words that come from no original word.
    anld_tokens (float): the same mean as `anld`, weighted by frequency.

Examples:
    >>> anld = evaluate.load("./metrics/anld")
    >>> result = anld.compute(sources=["the cats"], predictions=["the cat"], references=["the cat"])
    >>> result["anld"], result["anld_changed"]
    (0.125, 0.5)
"""


class Anld(module.Module):
    """Average Normalized Levenshtein Distance (ANLD): how much of each word is rewritten.

        ANLD = mean over distinct original words of Levenshtein(word, its form) ÷ len(word)

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
