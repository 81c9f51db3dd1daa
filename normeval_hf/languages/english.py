"""English: its negators, its irregular forms and its regular endings."""

import re
from collections.abc import Container

from normeval_hf.languages.language import Language

_AUXILIARIES = """do does did is are was were has have had ca wo sha ai could would should must need
    might dare ought"""
# With the stems of nothing, nobody and nowhere, which still negate.
_WORDS = "not no never nor neither none cannot without nt nothing noth nobody nobodi nowhere nowher"
_NEGATORS = {*_WORDS.split(), *(f"{verb}nt" for verb in _AUXILIARIES.split())}
_ENDINGS = ["s", "es", "ed", "d", "ing", "er", "r", "est", "st", "n", "en", "'s", "'", "n't"]
# Groups of contractions and variants, each with its full form last.
_VARIANTS = """
an a, n't nt not, ca can, wo ll will, d would, s re m ai be, ve have, gon go, na ta to, these this,
those that, laid lay, forbade forbidden forbid
"""
# Groups of irregular forms, each with its lemma first.
_IRREGULAR = """
be am is are was were been being, have has had, do does did done, go goes went gone, say said,
get got gotten, make made, know knew known, think thought, take took taken, see saw seen, come came,
give gave given, find found, tell told, become became, leave left, feel felt, bring brought,
begin began begun, keep kept, hold held, write wrote written, stand stood, hear heard, mean meant,
meet met, run ran, pay paid, sit sat, speak spoke spoken, lie lay lain lying, lead led, lose lost,
grow grew grown, fall fell fallen, send sent, build built, understand understood, draw drew drawn,
break broke broken, spend spent, rise rose risen, drive drove driven, buy bought, wear wore worn,
choose chose chosen, seek sought, throw threw thrown, catch caught, deal dealt, win won,
eat ate eaten, forget forgot forgotten, sell sold, fight fought, teach taught, sing sang sung,
strike struck, hang hung, shake shook shaken, ride rode ridden, feed fed, shoot shot,
drink drank drunk, die dying, fly flew flown, sleep slept, steal stole stolen, swim swam swum,
hide hid hidden, wake woke woken, freeze froze frozen, stick stuck, blow blew blown, tear tore torn,
dig dug, flee fled, ring rang rung, withdraw withdrew withdrawn, bear bore born borne,
sink sank sunk, lend lent, bite bitten, good better best, bad worse worst, far further farther,
man men, woman women, child children, person people, foot feet, tooth teeth, mouse mice,
goose geese, life lives, wife wives, knife knives, leaf leaves, half halves, wolf wolves, i me my,
we us our, he him his, she her, they them their
"""
_LEMMAS = {form: group.split()[0] for group in _IRREGULAR.split(",") for form in group.split()}
_FULL = {form: group.split()[-1] for group in _VARIANTS.split(",") for form in group.split()}


class English(Language):
    has_negators = True
    knows_endings = True
    split_negators = {"t": frozenset(f"{verb}n" for verb in _AUXILIARIES.split())}

    def negates(self, word: str) -> bool:
        return word.endswith("n't") or word.replace("'", "") in _NEGATORS

    def irregular_lemma(self, word: str) -> str | None:
        return _LEMMAS.get(word)

    def bases(self, word: str) -> set[str]:
        found = {word, word.partition("'")[0], _FULL.get(word, word)}
        found.add(re.sub("men$", "man", word))  # firemen
        found.add(re.sub("(?<=s)es$", "is", word))  # analyses
        for ending in _ENDINGS:
            for whole in (word, word.removesuffix("'s")):
                stem = whole.removesuffix(ending)
                if stem != whole and _can_take(stem, ending):
                    found |= _spellings_before(ending, stem)
        return found | {_LEMMAS[base] for base in found if base in _LEMMAS}

    def stands_alone(self, word: str, vocabulary: Container[str]) -> bool:
        """The plural "workers" shows that "worker" is no comparative."""
        return word not in _LEMMAS and word.endswith("er") and f"{word}s" in vocabulary


def _can_take(stem: str, ending: str) -> bool:
    if len(stem) < 2:
        return False
    if ending in ("d", "r", "n"):  # loved, later, taken
        return stem.endswith("e")
    return len(ending) > 1 or not stem.endswith(ending)  # "class" is no plural


def _spellings_before(ending: str, stem: str) -> set[str]:
    """How the stem may have been spelled before it took the ending."""
    undoubled = re.sub(r"(.)\1$", r"\1", stem)  # running
    with_y = re.sub("i$", "y", stem)  # tried
    spellings = {stem, undoubled, with_y}
    if ending == "ing":  # making
        spellings.add(f"{stem}e")
    return spellings
