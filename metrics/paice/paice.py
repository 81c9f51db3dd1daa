from normeval_hf.hf import module  # From: .

_KWARGS_DESCRIPTION = """
Args:
    predictions (list of str): the normalized texts.
    sources (list of str): the original texts.
    references (list of str): each text with gold forms in place of its words. Without `sources`
        they are the original texts.
    lemmas (list of str, optional): the gold forms, if `references` are the original texts.
    tags (list, optional): for each row, the part of speech of each token. It is a list, or a
        text with spaces between the tags.
    tokenizer (str or function, default "words"): "words" ignores case and punctuation; "exact"
        and "whitespace" do not.
    language (str, optional): such as "bn" or "en".
    details (bool, default False): add `paice_details`, with the signature.

Returns:
    paice (float): Paice's error rate relative to truncation (ERRT). Lower is better.
    paice_ui, paice_oi (float): the understemming and overstemming indices.
    paice_sw (float): the stemming weight, OI ÷ UI.
    paice_precision, paice_recall, paice_f1 (float): pairwise, over the pairs of words that are
        merged.
    paice_accuracy (float): the share of the running gold forms that the output has exactly.
    Those four also have a 95% interval, such as paice_f1_low and paice_f1_high.
    paice_f1_change, paice_accuracy_change (float): the gain over the unchanged text. Each has
        keys that end in _low, _high, _p_value, _original and _normalized.
    paice_word_precision, paice_word_recall, paice_word_f1 (float): over the changes of running
        words, as spelling normalization is scored.
    paice_error_reduction (float): 0 for unchanged text, and 1 if every word is right.
    With `tags`, the accuracy for each part of speech, such as paice_pos_NOUN.

Examples:
    >>> paice = evaluate.load("./metrics/paice")
    >>> result = paice.compute(
    ...     sources=["u r going 2 the park"],
    ...     predictions=["you r going too the park"],
    ...     references=["you are going to the park"],
    ... )
    >>> result["paice_word_precision"], round(result["paice_error_reduction"], 2)
    (0.5, 0.33)
"""


class Paice(module.Module):
    """Scores against gold forms: Paice's, over pairs of distinct words, and those of running words.

        UI = pairs with one lemma that stay apart ÷ pairs with one lemma
        OI = pairs with two lemmas that are merged ÷ pairs with two lemmas
        ERRT = distance of (UI, OI) from the origin ÷ that of truncation, on the same ray
        word precision = right changes ÷ changes made
        word recall = right changes ÷ changes needed
        error reduction = (accuracy − unchanged text's) ÷ (1 − unchanged text's)

    The code of the formula is in score.py, beside this file.
    """

    usage = _KWARGS_DESCRIPTION
    row_inputs = ("lemmas", "tags")
