"""How often negation, or a term that the user protects, disappears."""

from collections import Counter
from collections.abc import Callable
from string import punctuation

import numpy as np
import regex

from normeval_hf.core.errors import counted
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.words import EDGE, WORD, Tokenizer, bare

Uses = Counter[tuple[str, str]]  # of each word with each form
_BLOCK = 10_000
_SIGNS = f"{punctuation}।“”‘…"


def lost_negation(pair: Pair) -> tuple[Loss, Listing]:
    tokenizer = pair.original.lexicon.tokenizer
    language = tokenizer.language

    def negates(text: str) -> bool:
        parts = list(map(tokenizer.fold, WORD.findall(text)))
        return any(map(language.negates, [*parts, "".join(parts)]))  # "don t" too

    def still_negates(word: str, form: str) -> bool:
        endings = language.negating_endings
        return negates(form) or (bare(word).endswith(endings) and bare(form).endswith(endings))

    uses = _uses(
        pair, language.negates if tokenizer.folds else _as_folded(language.negates, tokenizer)
    )
    for word, share in _homonyms(pair.original).items():
        uses -= Uses(
            {link: round(share * times) for link, times in uses.items() if link[0] == word}
        )
    lost = [
        (Entry([w], form, ""), n) for (w, form), n in uses.items() if not still_negates(w, form)
    ]
    return _listed("negation", "Lost negation", lost, uses.total())


def _as_folded(test: Callable[[str], bool], tokenizer: Tokenizer) -> Callable[[str], bool]:
    return lambda token: test(tokenizer.fold(token).strip(_SIGNS))


def _homonyms(original: Original) -> dict[str, float]:
    """In what share of its uses the next word shows that a negator is another word."""
    ids, found = original.lexicon.ids, Counter[str]()
    for word, followers in original.lexicon.tokenizer.language.homonyms.items():
        for batch in original.batches() if word in ids else ():
            places = np.flatnonzero(batch.ids[:-1] == ids[word])
            places = places[batch.row_of(places) == batch.row_of(places + 1)]
            found[word] += sum(
                w in followers for w in original.lexicon.spell(batch.ids[places + 1])
            )
    return {word: times / original.counts[ids[word]] for word, times in found.items()}


def lost_protected(pair: Pair) -> tuple[Loss, Listing]:
    """A plain word is followed through the table of forms, and any other term through the texts."""
    fold = pair.original.lexicon.tokenizer.fold
    terms = {fold(term) for term in pair.original.options.protected}
    plain = {term for term in terms if bare(term) == term}
    uses = _uses(pair, lambda word: bare(fold(word)) in plain) if plain else Uses()
    lost = [
        (Entry([word], form, ""), times)
        for (word, form), times in uses.items()
        if bare(fold(word)) not in map(bare, fold(form).split())
    ]
    total = uses.total()
    for term, (before, gone, row) in term_counts(pair, terms - plain).items():
        lost += [(Entry([term], None, "", row), gone)] * (gone > 0)
        total += before
    return _listed("protected", "Lost protected words", lost, total)


def term_counts(pair: Pair, terms: set[str]) -> dict[str, tuple[int, int, int | None]]:
    """For each term that occurs: its uses, those that the output lacks, and a row that lost one."""
    if not terms:
        return {}
    original, fold = pair.original, pair.original.lexicon.tokenizer.fold
    find = regex.compile(rf"{EDGE}\L<terms>{EDGE}", terms=terms).findall
    found: dict[str, tuple[int, int, int | None]] = {}
    for start in range(0, len(original.texts), _BLOCK):
        texts = original.texts[start : start + _BLOCK].to_pylist()
        uses = {start + at: own for at, text in enumerate(texts) if (own := find(fold(text)))}
        outputs = pair.normalized.texts_at(np.fromiter(uses, int))
        for (row, own), output in zip(uses.items(), outputs, strict=True):
            gone = Counter(own) - Counter(find(" ".join(fold(output).split())))
            for term, times in Counter(own).items():
                before, lost, example = found.get(term, (0, 0, None))
                found[term] = (
                    before + times,
                    lost + gone[term],
                    row if gone[term] and not lost else example,
                )
    return found


def _uses(pair: Pair, chosen: Callable[[str], bool]) -> Uses:
    spell = pair.forms.lexicon.spell
    own = pair.forms.where(np.fromiter(map(chosen, spell(pair.forms.word)), bool))
    uses = Uses()
    for word, form, times in zip(spell(own.word), spell(own.form), own.count.tolist(), strict=True):
        uses[word, form] += times
    return uses


def _listed(
    key: str, title: str, lost: list[tuple[Entry, int]], total: int
) -> tuple[Loss, Listing]:
    worst = sorted(lost, key=lambda one: (-one[1], one[0].words, one[0].form or ""))[:LISTED]
    entries = [entry._replace(note=counted(times, "time")) for entry, times in worst]
    loss = Loss(sum(times for _, times in lost), total)
    return loss, Listing(key, title, f"{loss.lost:,} of {loss.total:,} uses disappear.", entries)
