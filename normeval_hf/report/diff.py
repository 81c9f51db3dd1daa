"""Where two normalizers group the vocabulary differently."""

from collections import defaultdict
from dataclasses import dataclass

from normeval_hf.core.errors import counted
from normeval_hf.core.escaping import plain

WordTable = list[tuple[str, str, int]]
_SHOWN = 20


@dataclass(frozen=True)
class Regrouped:
    form: str  # under the normalizer that merges
    parts: dict[str, list[str]]  # the same words by their form under the other
    uses: int  # of the words outside the largest part


@dataclass(frozen=True, repr=False)
class Diff:
    a: str
    b: str
    merged_by_a: list[Regrouped]  # and split by b, the most used first
    merged_by_b: list[Regrouped]
    changed: int  # words whose two forms differ

    def __repr__(self) -> str:
        lines = [f"{self.a} and {self.b} give different forms to {counted(self.changed, 'word')}."]
        for merges, splits, groups in (
            (self.a, self.b, self.merged_by_a),
            (self.b, self.a, self.merged_by_b),
        ):
            lines += [
                "",
                f"{counted(len(groups), 'group')} merged by {merges} and split by {splits}:",
            ]
            lines += [
                f"  {group.form}: "
                + " | ".join(", ".join(words[:4]) for words in group.parts.values())
                for group in groups[:_SHOWN]
            ]
            lines += [f"  … and {len(groups) - _SHOWN:,} more"] * (len(groups) > _SHOWN)
        return "\n".join(map(plain, lines))


def diff(a: str, table_a: WordTable, b: str, table_b: WordTable) -> Diff:
    changed = sum(one != other for one, other in zip(table_a, table_b, strict=True))
    return Diff(a, b, _regrouped(table_a, table_b), _regrouped(table_b, table_a), changed)


def _regrouped(merging: WordTable, splitting: WordTable) -> list[Regrouped]:
    other = {word: form for word, form, _ in splitting}
    counts = {word: count for word, _, count in merging}
    groups: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for word, form, _ in sorted(merging, key=lambda row: -row[2]):
        if form:  # erased words are not a group
            groups[form][other[word]].append(word)
    found = []
    for form, parts in groups.items():
        if len(parts) > 1:
            uses = [sum(counts[word] for word in words) for words in parts.values()]
            found.append(Regrouped(form, dict(parts), sum(uses) - max(uses)))
    return sorted(found, key=lambda group: (-group.uses, group.form))
