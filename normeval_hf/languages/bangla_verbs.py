"""How Bangla verbs conjugate: in the standard language, the literary (sadhu) one, and in speech.

A root has a high and a low vowel grade (লিখ, লেখ), and the ending picks the grade. A verb is a few
such bases, each with the endings that it takes. Reading a word as a known base and one of its
endings is safer than stripping verb endings, most of which also end nouns.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from normeval_hf.languages import bangla_roots as roots

Endings = frozenset[str]
Base = tuple[str, Endings, str]  # its spelling, the endings that it takes, and the verb's stem

_PAST = "ল লো লাম লুম লেম লে লা লেন লি"
_FUTURE = "ব বো বে বা বেন বি বার"
_HABITUAL = "ত তো তাম তুম তেম তে তেন তিস"
_PERSONS = "ি ো ে েন িস িল িলো িলাম িলুম িলেম িলে িলা িলেন িলি"
_VERBAL_NOUN = "র য় তে কে ই ও টা টি টার টির টাকে টিকে টাতে টায় গুলো গুলি গুলোর"
_NEGATORS = {"নি": "নি", "না": "না", "নাই": "নাই", "নে": "না"}  # as written, and in a stem
_PARTICLES = ("", "রে", "গো", "তো")  # which can follow the negator in speech: পারিনারে
_NEGATOR_IN = {negator + particle: negator for negator in _NEGATORS for particle in _PARTICLES}
NEGATING_ENDINGS = tuple(_NEGATOR_IN)
# Nouns and names that read as a verb with a negator.
_NOT_NEGATED = ("করোনা", "পাওনা", "আয়না", "হাসিনা", "জমিনে", "গাইনি")

_LOWER = {"ি": "ে", "ু": "ো", "উ": "ও"}
_HEIGHTEN = {"ে": "ি", "ো": "ু", "ও": "উ"}
_RAISE = {"া": "ে", "আ": "এ"}
_VOWEL_SIGNS = "ািুেোৌআউএও"


def _joined(starts: Iterable[str], endings: Iterable[str]) -> Endings:
    return frozenset(start + ending for start in starts for ending in endings)


class _Grammar:
    """The endings that follow each kind of base."""

    def __init__(self) -> None:
        persons = _PERSONS.split()
        self.past = frozenset(_PAST.split())
        self.future = frozenset(_FUTURE.split())
        self.habitual = frozenset(_HABITUAL.split())
        self.tenses = self.past | self.future | self.habitual
        # The auxiliary আছ marks aspect. Speech also spells its ছ as স and as চ.
        self.aspect = _joined("ছস", persons) | {"ছ", "ছস", "ছোস"}
        self.perfect = self.aspect | _joined("চ", persons)
        self.participle = self.perfect | {""}
        self.running = _joined(["চ্ছ", "চ্চ"], ["", *persons])
        progressive = _joined(["তে", "তা"], self.aspect)  # করিতেছে, and করতেছে in speech
        self.literary = (
            self.tenses
            | progressive
            | _joined(["য়া"], ["", *self.aspect])
            | {"বেক", "বামাত্র", "য়ো", "ও"}
        )
        self.literary_or_spoken = self.literary | self.aspect | {"মু"}
        self.high = self.tenses | self.perfect | progressive
        self.high |= {"ি", "ে", "ো", "েন", "িস", "ুন", "ুক", "ুম", "মু"}
        self.low = frozenset(["ো", "ে", "েন"])
        self.bare = frozenset([""])
        self.noun = frozenset(["", *_VERBAL_NOUN.split()])
        self.long = self.tenses | self.running | progressive | {"ই", "ও", "য়", "ন", "স", "ক"}
        self.clipped = self.tenses | self.running | {"য়"}
        self.open_present = frozenset("ইওস")


_grammar = cache(_Grammar)


def _graded(root: str, grades: dict[str, str]) -> str:
    """The root with its last vowel changed."""
    for place in reversed(range(len(root))):
        if root[place] in _VOWEL_SIGNS:
            return root[:place] + grades.get(root[place], root[place]) + root[place + 1 :]
    return root


class _ClosedVerb(NamedTuple):
    high: str
    low: str
    stem: str


def _closed_verbs() -> Iterator[_ClosedVerb]:
    noun_like = set(roots.NOUN_LIKE.split())
    for root in roots.CLOSED.split():
        low = _graded(root, _LOWER)
        if root in noun_like:
            yield _ClosedVerb(root, low, low + "া")
        else:
            yield _ClosedVerb(root, low, roots.SAME_VERB.get(root, root))


def _closed_bases(grammar: _Grammar, verbs: list[_ClosedVerb]) -> Iterator[Base]:
    for high, low, stem in verbs:
        yield high, grammar.high, stem
        yield high + "ি", grammar.literary, stem
        raised = _graded(high, _RAISE)
        yield raised + "ে", grammar.participle, stem
        if raised != high:
            yield raised + "ো", grammar.bare, stem  # the future imperative: রেখো
        if low != high:
            yield low, grammar.low, stem
        if stem != low + "া":
            yield low, grammar.bare, stem
        # Eastern speech moves the ই of করিয়া into the root: কইরা, রাইখা.
        if high[-2] not in "্ি":
            yield f"{high[:-1]}ই{high[-1]}া", grammar.bare, stem


def _verbal_nouns(grammar: _Grammar, verbs: list[_ClosedVerb]) -> Iterator[Base]:
    for high, low, stem in verbs:
        for grade in {high, low}:
            yield grade + "া", grammar.noun, stem


def _long_bases(grammar: _Grammar, listed: str, closed: set[str]) -> Iterator[Base]:
    short_participles = set(roots.SHORT_PARTICIPLES.split())
    for root in listed.split():
        stem = roots.SAME_VERB.get(root, root) + "নো"
        high = _graded(root[:-1], _HEIGHTEN)
        if "ে" in root and high not in closed:  # দেখা and বেড়া keep their vowel
            high = root[:-1]
        for base in {root, high + "া"}:
            yield base, grammar.long, stem
            yield base + "নো", grammar.noun, stem
            yield base + "ই", grammar.literary_or_spoken, stem
        if root.endswith("ওয়া"):
            yield root[:-4] + "ইয়ে", grammar.participle, stem
        else:
            yield high + "িয়ে", grammar.participle, stem
        if root in short_participles:
            yield high + "ে", grammar.participle, stem


def _rounded_bases(grammar: _Grammar) -> Iterator[Base]:
    for root in roots.ROUNDED.split():
        stem = roots.SAME_VERB.get(root, root) + "নো"
        clipped = root[:-1]
        for base in (clipped + "া", clipped + "ো"):
            yield base, grammar.long, stem
            yield base + "নো", grammar.noun, stem
        yield clipped, grammar.clipped, stem
        yield clipped + "নো", grammar.noun, stem
        yield clipped + "াই", grammar.literary_or_spoken, stem
        yield clipped + "িয়ে", grammar.participle, stem


def _open_bases(grammar: _Grammar) -> Iterator[Base]:
    for line in roots.OPEN.strip().splitlines():
        noun, present, running, past, future, infinitive, participle = line.split()
        yield noun, grammar.noun, noun
        yield present, grammar.open_present, noun
        yield running, grammar.running, noun
        yield past, grammar.past, noun
        yield future, grammar.future, noun
        yield infinitive, grammar.habitual, noun
        yield infinitive + "তে", grammar.aspect, noun
        yield participle, grammar.participle, noun


def _listed_bases(listed: dict[str, str], endings: Endings) -> Iterator[Base]:
    for stem, bases in listed.items():
        for base in bases.split():
            yield base, endings, stem


def _bases() -> Iterator[Base]:
    """Where two verbs share a form, the earlier one gets it."""
    grammar = _grammar()
    closed = list(_closed_verbs())
    closed_roots = {verb.high for verb in closed}
    yield from _listed_bases(roots.IRREGULAR, grammar.bare)
    yield from _open_bases(grammar)
    yield from _listed_bases(roots.LITERARY_STEMS, grammar.literary_or_spoken)
    yield from _listed_bases(roots.PERFECT_STEMS, grammar.perfect)
    yield from _listed_bases(roots.OTHER_VERBAL_NOUNS, grammar.noun)
    yield from _closed_bases(grammar, closed)
    yield from _long_bases(grammar, roots.LONG, closed_roots)
    yield from _rounded_bases(grammar)
    yield from _verbal_nouns(grammar, closed)
    yield from _long_bases(grammar, roots.RARE_CAUSATIVES, closed_roots)


@cache
def _bases_by_start() -> dict[str, list[Base]]:
    """By their first two letters. Writing out every form would take too long on first use."""
    index: dict[str, list[Base]] = {}
    for entry in _bases():
        base, endings, _ = entry
        if len(base) > 1:
            index.setdefault(base[:2], []).append(entry)
        else:
            for start in {base + ending[0] for ending in endings}:
                index.setdefault(start, []).append(entry)
    return index


@cache
def _other_words() -> frozenset[str]:
    return frozenset(roots.OTHER_WORDS.split())


def verb_readings(word: str) -> list[str]:
    """The stem of each listed verb that has this form, the likeliest first."""
    return [
        stem
        for base, endings, stem in _bases_by_start().get(word[:2], ())
        if word.startswith(base) and word[len(base) :] in endings
    ]


def verb_stem(word: str) -> str | None:
    """The verb's root, or its verbal noun where the root could be taken for another word."""
    readings = verb_readings(word)
    if readings and word not in _other_words():
        return readings[0]
    return None


def related_verbs(word: str) -> set[str]:
    """Every reading, with the verbs that dictionaries may file it under."""
    readings = verb_readings(word)
    related = {*readings, *(roots.FILED_UNDER.get(stem, stem) for stem in readings)}
    for stem in readings:
        if stem.endswith("ানো"):  # a causative: জানানো is জানা + নো
            related.update(verb_readings(stem.removesuffix("নো")))
    return related


def possible_roots(word: str) -> Iterator[str]:
    """Of a verb that is not listed. Nouns end in these ways too, so no stem is made like this."""
    if word in _other_words() or verb_readings(word):
        return
    grammar = _grammar()
    for length in range(2, len(word)):
        base, ending = word[:length], word[length:]
        if ending in grammar.high or ending in ("া", "ানো", "িয়ে"):
            yield base
        if ending[0] == "ি" and ending[1:] in grammar.literary:
            yield base
        if ending[0] == "া" and ending[1:] in grammar.long:
            yield base
        if ending[0] == "ে" and ending[1:] in grammar.participle:
            yield from (base, _graded(base, {"ে": "া"}))


def negated_verb(word: str) -> tuple[str, str] | None:
    """The stem and the negator of a verb that is written together with it: করেনি, পারিনা."""
    if not word.endswith(NEGATING_ENDINGS):
        return None
    ending = next(filter(word.endswith, NEGATING_ENDINGS))
    verb = word.removesuffix(ending)
    written = _NEGATOR_IN[ending]
    if verb + written in _NOT_NEGATED:
        return None
    if written == "নে" and not verb.endswith(("ি", "ই", "স")):  # only জানিনে, যাইনে and যাসনে
        return None
    readings = verb_readings(verb)
    if readings and _is_finite(verb):
        return readings[0], _NEGATORS[written]
    return None


def _is_finite(verb: str) -> bool:
    """A finite form has an ending. With না, a root or a verbal noun is another word: খেলনা."""
    return not verb.endswith("া") and verb not in _bare_roots()


@cache
def _bare_roots() -> frozenset[str]:
    closed = [grade for verb in _closed_verbs() for grade in (verb.high, verb.low)]
    return frozenset([*closed, "দে"])


@cache
def unlisted_verb_endings() -> dict[str, list[tuple[str, str]]]:
    """The endings that no noun has, each with what replaces it in the stem of any verb.

    They are filed by their last three letters, the longest first.
    """
    persons = _PERSONS.split()
    aspect = _joined("ছ", ["", *persons])
    long_tenses = ["লাম", "লুম", "লেন", "বেন", "তেন", "তাম"]
    literary = _joined(["তে", "য়া"], aspect).union(long_tenses)
    closed = _joined("ি", literary) | _joined("ে", aspect) | _joined(["তে"], aspect)
    closed |= {"ছিল", "ছিলাম", "ছিলেন", "ছেন"}
    causative = _joined(["াই"], literary | {"য়া", "তে", "বে", "বার"})
    causative |= _joined(["াচ্", "িয়ে"], aspect) | {"ালেন", "াবেন", "াতেন"}
    replacements = dict.fromkeys(closed, "") | dict.fromkeys(causative, "ানো")
    index: dict[str, list[tuple[str, str]]] = {}
    for ending in sorted(replacements, key=len, reverse=True):
        if len(ending) >= 3:
            index.setdefault(ending[-3:], []).append((ending, replacements[ending]))
    return index
