from normeval_hf.hf import module  # From: .


class Mpd(module.Module):
    """Model Performance Delta (MPD): how a classifier's cross-validated score changes when its
    text is normalized.
    """

    row_inputs = (("labels", "a class for each row"),)
    main_options = (
        "classifiers, model, representation, scoring, folds, repeats, seed, groups, test, curve, "
        "protocol"
    )
    outputs = "mpd, mpd_low, mpd_high, mpd_p_value, mpd_original, mpd_normalized, and by classifier"
