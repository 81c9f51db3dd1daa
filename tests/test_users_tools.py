"""Users' own code is found as Python finds it, is called as it was meant, and never goes stale."""

import pickle
import re
import sys
import warnings

import pytest
import Stemmer
from conftest import need
from datasets.fingerprint import Hasher

from normeval_hf import InputError, Normalizer, normalize
from normeval_hf.normalizers import python


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # which misses edits within one second

    def files(contents):
        for name, content in contents.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(content)

    return files


@pytest.mark.parametrize(
    "name", ["kit.tidy", "kit:tidy", "kit.tidy.tidy", "kit.tidy:tidy", "kit.hidden.shout"]
)
def test_a_name_is_what_python_imports(write, name):
    write(
        {
            "kit/__init__.py": "from .tidy import tidy",
            "kit/tidy.py": "def tidy(text): return text.upper()",
            "kit/hidden.py": "def shout(text): return text.upper()",
        }
    )
    assert normalize(["big cats"], f"python:{name}") == ["BIG CATS"]


def test_a_submodule_that_is_not_imported_is_found_and_its_own_failure_is_named(write):
    write(
        {
            "kit/__init__.py": "",
            "kit/cut.py": "def stem(word): return word[:2]",
            "kit/needy.py": "import absent_library",
        }
    )
    assert normalize(["big cats"], "python:kit.cut") == ["bi ca"]
    with pytest.raises(InputError, match="No module named 'absent_library'"):
        normalize(["big cats"], "python:kit.needy.stem")


RULES = """
class Rules:
    def __init__(self): self.length = 2
    def by_word(self, word): return word[:self.length]
    def by_text(self, text): return text[:self.length]
    @staticmethod
    def static(word): return word[:3]
    @classmethod
    def of_class(cls, word): return word[:1]

class Needy:
    def __init__(self, language): pass
    def by_word(self, word): return word
"""


@pytest.mark.parametrize("module", ["my_rules.py:", "my_rules:", "my_rules."])
def test_a_method_is_called_on_an_instance(write, module):
    write({"my_rules.py": RULES})
    expected = {"by_word": "bi ca", "by_text": "bi", "static": "big cat", "of_class": "b c"}
    for method, output in expected.items():
        assert normalize(["big cats"], f"python:{module}Rules.{method}") == [output]
    with pytest.raises(InputError, match=r"Give an instance of Needy.*'language'"):
        normalize(["big cats"], f"python:{module}Needy.by_word")


def test_a_method_of_str_gets_the_text():
    assert normalize(["big cats"], "python:builtins.str.title") == ["Big Cats"]


LAYOUTS = {
    "imported at the top": (
        "mine.py:stem",
        {"mine.py": "from helper import N\ndef stem(word): return word[:N]"},
        "helper.py",
    ),
    "imported in the call": (
        "mine.stem",
        {"mine.py": "def stem(word):\n  import helper\n  return word[:helper.N]"},
        "helper.py",
    ),
    "a helper's helper, in a package": (
        "kit.stem",
        {
            "kit/__init__.py": "from .inner.cut import stem",
            "kit/inner/cut.py": "from .. import sizes\ndef stem(word): return word[:sizes.N]",
        },
        "kit/sizes.py",
    ),
    "a script in another folder": (
        "v2/mine.py:stem",
        {"v2/mine.py": "import parts.size\ndef stem(word): return word[:parts.size.N]"},
        "v2/parts/size.py",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edited_helper_is_noticed(write, layout):
    target, files, helper = LAYOUTS[layout]
    write(files | {helper: "N = 2\n"})
    Normalizer(f"python:{target}").save("saved.json")
    step = python.from_path(target)
    pickled, key = pickle.dumps(step), Hasher.hash(step)

    write({"unrelated.py": "N = 9", helper: "N = 2\r\n"})
    with warnings.catch_warnings(action="error"):
        assert Normalizer.load("saved.json", allow_code=True).transform(["cats"]) == ["ca"]
        pickle.loads(pickled)
    assert Hasher.hash(python.from_path(target)) == key

    write({helper: "N = 3\n"})
    with pytest.warns(UserWarning, match="has changed since it was saved"):
        assert Normalizer.load("saved.json", allow_code=True).transform(["cats"]) == ["cat"]
    with pytest.warns(UserWarning, match="has changed since it was pickled"):
        unpickled = pickle.loads(pickled)
    # `Dataset.map` keys its cache by this hash.
    assert key not in (Hasher.hash(python.from_path(target)), Hasher.hash(unpickled))


def test_a_library_that_pip_put_beside_a_script_is_no_helper(write):
    write(
        {
            "mine.py": "import library, helper\ndef stem(word): return word",
            "helper.py": "",
            "library/__init__.py": "",
            "library-1.0.dist-info/RECORD": "library/__init__.py,,\n",
        }
    )
    before = python.from_path("mine.py:stem").version
    write({"library/__init__.py": "N = 1"})
    assert python.from_path("mine.py:stem").version == before
    write({"helper.py": "N = 1"})
    assert python.from_path("mine.py:stem").version != before


def test_a_constant_beside_the_function_counts(write):
    keys = set()
    for length in (2, 3):
        write({"mine.py": f"N = {length}\ndef stem(word): return word[:N]"})
        keys.add(Hasher.hash(python.from_path("mine.py:stem")))
    assert len(keys) == 2


@pytest.mark.parametrize("folder", ["project", "site-packages"])
def test_a_function_that_was_given_as_an_object_is_checked_too(
    write, tmp_path, monkeypatch, folder
):
    write(
        {
            f"{folder}/own_kit/__init__.py": "from .size import N\ndef stem(word): return word[:N]",
            f"{folder}/own_kit/size.py": "N = 2",
        }
    )
    monkeypatch.syspath_prepend(tmp_path / folder)
    try:
        Normalizer(__import__("own_kit").stem).save("saved.json")
        with warnings.catch_warnings(action="error"):
            Normalizer.load("saved.json", allow_code=True)
        write({f"{folder}/own_kit/size.py": "N = 3"})
        with pytest.warns(UserWarning, match="has changed since it was saved"):
            Normalizer.load("saved.json", allow_code=True)
    finally:
        del sys.modules["own_kit"], sys.modules["own_kit.size"]


ENGLISH = Stemmer.Stemmer("english")
GERMAN = Stemmer.Stemmer("german")


@pytest.mark.parametrize(
    ("function", "texts"),
    [
        (lambda w: ENGLISH.stemWord(w), ["cats running"]),
        (lambda w: ENGLISH.stemWord(w), ["I like cats."]),
        (lambda w: ENGLISH.stemWord(w), ["on the"]),  # which would give "on th"
        (lambda w: w.removesuffix("'s"), ["the farmer's dog"]),
        (lambda text: ENGLISH.stemWord(text.lower()), ["Dogs chase a ball"]),
        (lambda w: GERMAN.stemWord(w), ["die größten Häuser stehen"]),  # it drops every umlaut
        (lambda w: w.removesuffix("ে"), ["ঘরে মানুষ আছে"]),
        (lambda w: w.removeprefix("un"), ["an unkind word"]),
        (lambda w: {"mice": "mouse"}.get(w, w), ["three mice ran"]),
        (lambda w: "" if w == "the" else w, ["feed the cat"]),
        (lambda w: w.removesuffix("s"), ["cats"] * 1500 + ["", "cats nap"]),
        (lambda w: w.removesuffix("s"), ["a cat naps"] * 1500 + ["cats nap"]),
    ],
)
def test_a_function_of_one_word_is_caught_on_any_input(function, texts):
    with pytest.raises(InputError, match="call its parameter `word`"):
        Normalizer(function).transform(texts)


def plural_unless_first(text):
    first, *others = text.split()
    if not others:
        return first.removesuffix("s")
    return " ".join([first, *(word.removesuffix("s") for word in others)])


TEXTS = ["cats nap", "Dr. Lee came.", "RT big news RT", "mp3 player 2", " the Cats' toys ", "ok"]


@pytest.mark.parametrize(
    "function",
    [
        str.lower,
        str.strip,
        str.capitalize,
        plural_unless_first,
        lambda t: t,
        lambda t: t.rstrip(".!'"),
        lambda t: re.sub(r"\d+$", "", t),
        lambda t: re.sub(r"^RT\s*", "", t),
        lambda t: f"query: {t}",
        lambda t: t.removesuffix(" nap"),
        lambda t: t.replace(" nap", " sleep"),
        lambda t: t.replace("'", ""),
        lambda t: t[:10],
        lambda t: t if len(t.split()) > 1 else "",
        lambda t: t if len(t) > 5 else "",
        lambda t: " ".join(ENGLISH.stemWords(t.split())),
        lambda t: dict(zip(TEXTS, TEXTS, strict=True))[t],
        lambda document: document.removesuffix("s"),
    ],
)
def test_a_function_of_texts_is_not_refused(function):
    for texts in (TEXTS, *([text] for text in TEXTS)):
        assert Normalizer(function).transform(texts) == list(map(function, texts))


def test_a_lemmatizer_that_reads_context_is_not_refused():
    need("spacy")
    import spacy

    pipeline = spacy.load("en_core_web_sm")

    def lemmatize(text):
        return " ".join(token.lemma_ for token in pipeline(text))

    for text in ("the meeting room", "a building", "my left hand", "boring film"):
        assert Normalizer(lemmatize).transform([text]) == [lemmatize(text)]


def test_a_function_that_has_shown_that_it_reads_texts_gets_no_more_probes():
    asked = []

    def singular(text):
        asked.append(text)
        return text.replace("cats", "cat")

    normalizer = Normalizer(singular)
    normalizer.transform(["big cats nap"])
    normalizer.transform(["dogs bark"])
    assert asked == ["big cats nap", "dogs bark"]
