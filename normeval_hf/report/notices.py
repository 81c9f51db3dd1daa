"""What a reader must know about a run beside its scores."""

from collections.abc import Iterator

from normeval_hf import metric
from normeval_hf.baseline import Baseline
from normeval_hf.errors import NotApplicable, counted
from normeval_hf.files.columns import listed
from normeval_hf.pair import Pair
from normeval_hf.text.words import bare


def about_missing(baseline: Baseline, name: str, error: NotApplicable) -> Iterator[str]:
    corpus, needs = baseline.corpus, metric.find(name).needs
    notice = f"{name.upper()} is missing. {error}"
    if needs is None or getattr(corpus, needs) is not None:
        yield notice
    # Most corpora have no lemmas or queries; only missing labels are worth a word unasked.
    elif baseline.options.metrics or (needs == "labels" and corpus.queries is None):
        if corpus.table is not None and corpus.table.num_columns > len(corpus.columns):
            notice += f" If a column has them, name it. The columns are: {listed(corpus.table)}."
        yield notice


def about_corpus(baseline: Baseline) -> Iterator[str]:
    yield from baseline.corpus.notices
    if blank := int((~baseline.has_text).sum()):
        yield f"{counted(blank, 'row')} without text: left out."
    most = baseline.options.max_rows
    if most and most < baseline.has_text.sum() and "max_rows" in baseline.settings():
        yield f"IRS and MPD use a sample of {counted(most, 'row')}."
    if protected := baseline.options.protected:
        present = set(map(bare, baseline.lexicon.spell(baseline.side.counts().nonzero()[0])))
        if absent := [repr(word) for word in protected if bare(str(word)) not in present]:
            yield f"Protected, but not a word of this corpus: {', '.join(absent)}."
    for setup in baseline.setups.values():
        yield from setup.notices


def about_normalizer(pair: Pair) -> Iterator[str]:
    name = pair.normalizer.name
    if not pair.normalized.counts().any():
        yield f"{name} leaves no word at all."
    elif (pair.links.word == pair.links.form).all() and not pair.links.inserted:
        yield f"{name} changes no word. Is it meant for this language or column?"
