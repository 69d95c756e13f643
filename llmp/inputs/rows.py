"""The names of a table's rows, and the cells that refer to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from llmp.inputs.cells import pieces
from llmp.language.words import name_key


class RowNames:
    """Rows that must differ and have one name are told apart by their ids, as "Review #4"."""

    def __init__(self, names: Sequence[str], ids: Sequence[str], are_unique: bool) -> None:
        counts = Counter(map(name_key, names))
        self.labels = [
            f"{name} #{row_id}" if are_unique and row_id and counts[name_key(name)] > 1 else name
            for name, row_id in zip(names, ids, strict=True)
        ]
        self._has_ids = any(ids)
        self._by_key: dict[str, dict[str, str]] = defaultdict(dict)
        for name, row_id, label in zip(names, ids, self.labels, strict=True):
            for key in filter(None, (name, row_id)):
                self._by_key[_key(key)][name_key(label)] = label

    def has(self, name: str) -> bool:
        return _key(name) in self._by_key

    def referred(self, cell: str) -> list[str]:
        """A name that no row has is kept, since the task or another file may bring it."""
        if cell == "0" and not self.has(cell):
            return []
        if self.has(cell):
            return [self._one(cell)]
        parts = [part.strip() for part in re.split(r"[,;\n]", cell) if part.strip()]
        parts = parts if all(map(self.has, parts)) else pieces(cell)
        words = (part.split() if not self.has(part) and all(map(self.has, part.split())) else [part] for part in parts)
        return [self._one(word) for listed in words for word in listed]

    def _one(self, text: str) -> str:
        found = list(self._by_key.get(_key(text), {}).values())
        if len(found) > 1:
            raise ValueError(f'may mean "{found[0]}" or "{found[1]}"')
        if found:
            return found[0]
        if re.fullmatch(r"(?i)\d+ ?(?:FS|SS|FF|SF)\b.*|\d+ ?[+-].*", text):
            raise ValueError("has a lag, a range or a kind of link; list plain ids, and state any lag in the task")
        if re.fullmatch(r"#?[\d. ]+", text) or (self._has_ids and re.fullmatch(r"[^\W\d]{1,4}-?\d+", text)):
            raise ValueError(f'names no row: none has the id "{text}"')
        return text


def _key(text: str) -> str:
    """Spreadsheets write the id 3 as 03, 3.0 or #3 too, and project tools write a plain link to it as 3FS."""
    number = re.fullmatch(r"(?i)#?0*(\d+)(?:\.0)?(?: ?FS)?", text)
    return number[1] if number else name_key(text)
