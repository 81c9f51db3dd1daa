"""What the headings of the tables mean."""

from normeval_hf.report.data import Summary

_TERMS = {
    "95% interval": "The range that the true change lies in, with 95% confidence.",
    "p (Holm)": "Below 0.05, chance is an unlikely cause; adjusted for the number of comparisons.",
    "verdict": "helpful or harmful: a change was shown. neutral: shown to be too small to matter. "
    "inconclusive: too uncertain to say.",
    "control": "A crude normalizer that a real one should beat. It is never recommended.",
}
MEASURES = {
    "macro-F1": "The harmonic mean of precision and recall, averaged over the labels so that rare "
    "ones count as much as common ones. 1 is perfect.",
    "weighted F1": "The harmonic mean of precision and recall, averaged over the labels by their "
    "numbers of rows. 1 is perfect.",
    "micro-F1": "The harmonic mean of precision and recall, over all labels at once. 1 is perfect.",
    "accuracy": "The share of rows whose prediction is wholly right.",
    "R²": "The share of the labels' variance that the predictions explain. 1 is perfect.",
    "nDCG@10": "How high the relevant passages stand among the first ten. 1 is the best order.",
    "MRR@10": "The mean of 1 / the rank of the first relevant passage, within the first ten.",
    "recall@10": "The share of the relevant passages that are among the first ten.",
    "MAP": "The precision at the rank of each relevant passage, averaged for each query.",
}


def meanings(data: Summary, terms: list[str]) -> dict[str, str]:
    known = dict(_TERMS)
    for metric in data.layout.metrics:
        known |= metric.glossary
    if distortion := data.layout.roles.get("distortion"):
        known["gate"] = (
            f"A safety check, which passes if {distortion.heading} is at most "
            f"{data.layout.max_anld:g}. A gain on your task counts for more."
        )
    return {term: known[term] for term in terms if term in known}


def of_task(data: Summary) -> dict[str, str]:
    measure = data.layout.measure
    return {measure: MEASURES[measure]} if measure and measure in MEASURES else {}
