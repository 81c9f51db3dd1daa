from normeval_hf.hf import module  # From: .


class Subwords(module.Module):
    """What a normalizer does to a model's token bill: subword tokens before over tokens after."""

    main_options = "subword_tokenizer"
    outputs = "subwords, subwords_original, subwords_normalized"
