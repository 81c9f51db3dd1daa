"""Words that a normalizer cuts in pieces, or glues to their neighbours."""

from collections import Counter

from normeval_hf.core.errors import counted
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.forms import WordForms

Uses = Counter[tuple[str, str]]  # of a word, or a run of words, with its form


def split_or_glued(pair: Pair) -> Listing:
    split = _split(pair.forms)
    glued = _glued(pair.forms)
    worst = sorted((split + glued).items(), key=lambda item: (-item[1], item[0]))[:LISTED]
    entries = []
    for (span, form), times in worst:
        how_often = counted(times, "time")
        if (span, form) in glued:
            entries.append(Entry(span.split(" "), form, f"glued {how_often}"))
        else:
            entries.append(Entry([span], form, f"split {how_often}"))
    method = (
        f"A word is split {counted(split.total(), 'time')}, and words are glued "
        f"{counted(glued.total(), 'time')}."
    )
    return Listing("split_or_glued", "Split or glued words", method, entries)


def _split(forms: WordForms) -> Uses:
    changed = forms.where((forms.span == forms.word) & (forms.form != forms.word))
    spaces = forms.lexicon.each(_spaces)
    longer = changed.where(spaces[changed.form] > spaces[changed.word])
    # A word that is still there has only gained a neighbour, as with keep-original.
    return Uses(
        {link: times for link, times in _uses(longer).items() if link[0] not in link[1].split()}
    )


def _glued(forms: WordForms) -> Uses:
    merged = _uses(forms.where(forms.span != forms.word))
    # Each word of a run has a link of its own.
    return Uses({link: times // len(link[0].split(" ")) for link, times in merged.items()})


def _uses(forms: WordForms) -> Uses:
    spell = forms.lexicon.spell
    uses = Uses()
    for span, form, times in zip(spell(forms.span), spell(forms.form), forms.count, strict=True):
        uses[span, form] += int(times)
    return uses


def _spaces(word: str) -> int:
    return word.count(" ")
