"""How often negation, or a term that the user protects, disappears."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from string import punctuation

import numpy as np
import regex

from normeval_hf.core.errors import counted
from normeval_hf.findings.results import Loss
from normeval_hf.scoring.metric import LISTED, Entry, Listing
from normeval_hf.scoring.original import Original
from normeval_hf.scoring.pair import Pair
from normeval_hf.text.mapped import MappedTexts
from normeval_hf.text.rows import Rows
from normeval_hf.text.words import EDGE, WORD, bare

Uses = Counter[tuple[str, str]]  # of each word with each form
Lost = list[tuple[Entry, int]]  # each with how often
_BLOCK = 10_000
_SIGNS = f"{punctuation}।“”‘…"


@dataclass(frozen=True)
class Losses:
    negation: Loss
    protected: Loss
    listings: list[Listing]
    absent_terms: list[str]  # protected, but not in the corpus


@dataclass
class _TermCount:
    uses: int = 0
    lost: int = 0
    row: int | None = None  # the first that lost one


def losses_of(pair: Pair) -> Losses:
    negation, negations = _listed("negation", "Lost negation", *_lost_negation(pair))
    lost, uses, absent_terms = _lost_protected(pair)
    protected, terms = _listed("protected", "Lost protected words", lost, uses)
    return Losses(negation, protected, [negations, terms], absent_terms)


def _lost_negation(pair: Pair) -> tuple[Lost, int]:
    """Also how often a negator is used."""
    tokenizer = pair.original.lexicon.tokenizer
    language = tokenizer.language

    def is_negator(word: str) -> bool:
        return language.negates(word if tokenizer.folds else tokenizer.fold(word).strip(_SIGNS))

    def still_negates(word: str, form: str) -> bool:
        parts = list(map(tokenizer.fold, WORD.findall(form)))
        if any(map(language.negates, [*parts, "".join(parts)])):  # "don t" too
            return True
        endings = language.negating_endings
        return bare(word).endswith(endings) and bare(form).endswith(endings)

    uses = _uses(pair, is_negator)
    homonym_shares = _homonym_shares(pair.original)
    for (word, form), times in uses.items():
        uses[word, form] = times - round(homonym_shares.get(word, 0) * times)
    lost = [
        (Entry([word], form, ""), times)
        for (word, form), times in uses.items()
        if times and not still_negates(word, form)
    ]
    total = uses.total()
    for word, verbs in language.split_negators.items():
        lost_halves, times = _lost_split_negator(pair, word, verbs)
        lost += lost_halves
        total += times
    return _without_moved(pair, lost), total


def _lost_split_negator(pair: Pair, word: str, verbs: frozenset[str]) -> tuple[Lost, int]:
    """For the t of "don t". Also how often it follows such a verb; in "T-shirt" it does not."""
    total = _times_in_sequence(pair.original, verbs, frozenset([word]))
    if not total:
        return [], 0
    tokenizer = pair.original.lexicon.tokenizer
    lost = []
    unexplained = total
    for (_, form), times in _uses(pair, lambda other: other == word).most_common():
        parts = map(tokenizer.fold, WORD.findall(form))
        if any(part == word or tokenizer.language.negates(part) for part in parts):
            continue
        if times := min(times, unexplained):
            lost.append((Entry([word], form, ""), times))
            unexplained -= times
    return lost, total


def _without_moved(pair: Pair, lost: Lost) -> Lost:
    """Alignment keeps the order of words, so it takes a word that moved in its row for lost."""
    if not lost or isinstance(pair.normalized, MappedTexts):
        return lost
    missing = _missing_uses(pair, {entry.words[0] for entry, _ in lost})
    still_lost = []
    for entry, times in sorted(lost, key=_most_often_first):
        word = entry.words[0]
        times = min(times, missing[word])
        missing[word] -= times
        if times:
            still_lost.append((entry, times))
    return still_lost


def _missing_uses(pair: Pair, words: set[str]) -> Counter[str]:
    """For each word, the uses that are no longer anywhere in their row."""
    lexicon = pair.original.lexicon
    ids = [lexicon.ids[word] for word in words]

    def uses_by_row_and_id(rows: Rows) -> Counter[tuple[int, int]]:
        places = np.flatnonzero(np.isin(rows.ids, ids))
        return Counter(zip(rows.row_of(places).tolist(), rows.ids[places].tolist(), strict=True))

    missing: Counter[str] = Counter()
    for before, after in zip(pair.original.batches(), pair.normalized.batches(), strict=True):
        for (_, word_id), times in (uses_by_row_and_id(before) - uses_by_row_and_id(after)).items():
            missing[lexicon.words[word_id]] += times
    return missing


def _homonym_shares(original: Original) -> dict[str, float]:
    """In what share of its uses the next word shows that a negator is another word."""
    lexicon = original.lexicon
    shares = {}
    for word, followers in lexicon.tokenizer.language.homonyms.items():
        if word in lexicon.ids:
            times = _times_in_sequence(original, frozenset([word]), followers)
            shares[word] = times / original.counts[lexicon.ids[word]]
    return shares


def _times_in_sequence(original: Original, firsts: frozenset[str], seconds: frozenset[str]) -> int:
    """How often one of the first words is followed by one of the second, in the same row."""
    ids = original.lexicon.ids
    first_ids = [ids[word] for word in firsts if word in ids]
    second_ids = [ids[word] for word in seconds if word in ids]
    if not first_ids or not second_ids:
        return 0
    times = 0
    for batch in original.batches():
        places = np.flatnonzero(np.isin(batch.ids[1:], second_ids))
        places = places[np.isin(batch.ids[places], first_ids)]
        times += int((batch.row_of(places) == batch.row_of(places + 1)).sum())
    return times


def _lost_protected(pair: Pair) -> tuple[Lost, int, list[str]]:
    """Also how often the terms are used, and those that never are.

    A plain word is followed through the table of forms, and any other term through the texts.
    """
    fold = pair.original.lexicon.tokenizer.fold
    terms = {fold(term): term for term in pair.original.options.protected}
    plain_words = {term for term in terms if bare(term) == term}
    uses = _uses(pair, lambda word: bare(fold(word)) in plain_words) if plain_words else Uses()
    lost = [
        (Entry([word], form, ""), times)
        for (word, form), times in uses.items()
        if bare(fold(word)) not in map(bare, fold(form).split())
    ]
    lost = _without_moved(pair, lost)
    counts = _term_counts(pair, terms.keys() - plain_words)
    for term, count in counts.items():
        if count.lost:
            lost.append((Entry([term], None, "", count.row), count.lost))
    present = {bare(fold(word)) for word, _ in uses} | counts.keys()
    absent = [term for folded, term in terms.items() if folded not in present]
    return lost, uses.total() + sum(count.uses for count in counts.values()), absent


def _term_counts(pair: Pair, terms: set[str]) -> dict[str, _TermCount]:
    """Of the terms that occur."""
    if not terms:
        return {}
    original = pair.original
    fold = original.lexicon.tokenizer.fold
    find_terms = regex.compile(rf"{EDGE}\L<terms>{EDGE}", terms=terms).findall
    counts: dict[str, _TermCount] = {}
    for start in range(0, len(original.texts), _BLOCK):
        texts = enumerate(original.texts[start : start + _BLOCK].to_pylist(), start)
        terms_by_row = {row: found for row, text in texts if (found := find_terms(fold(text)))}
        outputs = pair.normalized.texts_at(np.fromiter(terms_by_row, int))
        for (row, found), output in zip(terms_by_row.items(), outputs, strict=True):
            gone = Counter(found) - Counter(find_terms(" ".join(fold(output).split())))
            for term, times in Counter(found).items():
                count = counts.setdefault(term, _TermCount())
                count.uses += times
                count.lost += gone[term]
                if gone[term] and count.row is None:
                    count.row = row
    return counts


def _uses(pair: Pair, is_chosen: Callable[[str], bool]) -> Uses:
    spell = pair.forms.lexicon.spell
    chosen = pair.forms.where(np.fromiter(map(is_chosen, spell(pair.forms.word)), bool))
    uses = Uses()
    links = zip(spell(chosen.word), spell(chosen.form), strict=True)
    for link, times in zip(links, chosen.count.tolist(), strict=True):
        uses[link] += times
    return uses


def _most_often_first(item: tuple[Entry, int]) -> tuple[int, list[str], str]:
    entry, times = item
    return -times, entry.words, entry.form or ""


def _listed(key: str, title: str, lost: Lost, uses: int) -> tuple[Loss, Listing]:
    worst = sorted(lost, key=_most_often_first)[:LISTED]
    entries = [entry._replace(note=counted(times, "time")) for entry, times in worst]
    loss = Loss(sum(times for _, times in lost), uses)
    return loss, Listing(key, title, f"{loss.lost:,} of {loss.total:,} uses disappear.", entries)
