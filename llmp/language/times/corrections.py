"""What a correction of a period says about the periods that came before it."""

from collections.abc import Sequence

from llmp.language.times import lexicon
from llmp.language.times.hours import Hours
from llmp.language.times.periods import Atom, Days, parse_period
from llmp.language.times.units import HOUR


def restates(later: Sequence[str], earlier: Sequence[str], as_said: bool = False) -> bool:
    """Whether the later list of periods covers every day of the earlier, and keeps an edge of each of its hours.

    If the later says what it stands "instead of", it is those words that count, unless it is taken `as_said`.
    """
    named = [rest for words in later for rest in lexicon.compiled(lexicon.INSTEAD_OF).split(words, maxsplit=1)[1:]]
    kept = {mark for atom in _atoms(later if as_said else named or later) for mark in _marks(atom)}
    return all(_marks(atom) <= kept if isinstance(atom, Days) else _marks(atom) & kept for atom in _atoms(earlier))


def left_standing(later: Sequence[str], earlier: Sequence[str]) -> tuple[str, ...]:
    """The earlier days, if the later periods name only hours, and the earlier hours, if they name only days."""
    aspects = {type(atom) for atom in _atoms(later)}
    if len(aspects) > 1 or not aspects <= {Days, Hours}:
        return ()
    return tuple(atom.words for atom in _atoms(earlier) if isinstance(atom, Days | Hours) and type(atom) not in aspects)


def instead_of(later: Sequence[str], earlier: Sequence[str]) -> tuple[str, ...]:
    return (*later[:-1], f"{later[-1]}{lexicon.INSTEAD_OF}{', '.join(earlier)}")


def _atoms(texts: Sequence[str]) -> list[Atom]:
    return [atom for words in texts for atom in parse_period(words) or ()]


def _marks(atom: Atom) -> set[object]:
    if isinstance(atom, Days):
        return set(atom.days)
    if isinstance(atom, Hours):
        return {(side, time % (12 * HOUR)) for side, time in enumerate(atom.options[0])}
    ends = enumerate((atom.start, atom.end))
    return {(side, *end.days, *(hours.options for hours in end.hours)) for side, end in ends if end}
