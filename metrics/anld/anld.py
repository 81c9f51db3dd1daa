from normeval_hf.hf import module  # From: .


class Anld(module.Module):
    """Average Normalized Levenshtein Distance (ANLD): how much of each distinct word a normalizer
    rewrites.
    """

    outputs = "anld, anld_changed, anld_deleted, anld_inserted, anld_tokens"
