"""Judge what a finished reading left out. What could change the plan becomes a question, and the rest a warning."""

import re
from collections.abc import Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.objects import Objects
from llmp.domain.statements import Passage
from llmp.errors import Issue
from llmp.language.words import mentioned, name_key, name_runs, name_words
from llmp.reading.demands import sounds_like_a_rule, turning_round, unmet, unread_rest
from llmp.reading.evidence import signed
from llmp.reading.exceptions import excepted, exempts, overlooked, undescribed, unread
from llmp.reading.guards import left_out, names_in, unused_days, unused_lengths, unused_values
from llmp.reading.lists import is_code
from llmp.reading.moods import around_retraction, is_retraction


def omissions(
    passages: Sequence[Passage], judged: Sequence[int], folder: DomainFolder
) -> tuple[list[str], list[Issue]]:
    """The questions and the warnings about the `judged` passages, which are those that a model read."""
    known = names_in(passages)
    used_anywhere = {word for name in known for word in name_words(name)}
    without_goal = _without_goal(passages, folder)
    questions, warnings, goal_has_begun = [], [], False
    for index in judged:
        passage = passages[index]
        sentence, missing = passage.sentence, left_out(passage, known)
        has_goal = any(each.form.is_goal for each in passage.statements)
        goal_has_begun |= has_goal
        grave = [
            *unused_values(passage, known),
            *(w for w in missing if is_code(w) and not mentioned(w, used_anywhere)),
        ]
        grave += [*unused_days(passage, known, folder.forms), *unused_lengths(passage, known, folder.forms)]
        if exceptions := excepted(sentence, known):
            grave += overlooked(passage, known, _unsettled_peers(exceptions[0], passage, passages, folder))
            grave += undescribed(passage, known)
            # A thing that is new here may get its due from later sentences, unless it needs to be exempted.
            candidates = known if any(map(exempts, folder.forms)) else names_in(passages[:index])
            grave += [] if passage.statements else unread(passage, candidates)
        if has_goal or (goal_has_begun and not passage.statements):
            grave += [name for name in missing if name_key(name) in without_goal]
            grave += [rest] if (rest := unread_rest(passage)) and without_goal else []
        if (turning := turning_round(sentence)) and _without_goal(passages, folder, must_settle=True):
            grave.append(turning)
        if rule := next((clause for clause, _ in unmet(passage, known)), None):
            questions.append(f'No statement was found for "{rule}". Can the task do without it?')
        elif _keeps_what_it_takes_back(passage) or _only_adds(passage, passages[:index]):
            questions.append(f'"{sentence}" seems to take something back. Does all of it hold?')
        elif grave:
            questions.append(f'What does the plan have to do with {", ".join(dict.fromkeys(grave))}, in "{sentence}"?')
        elif mentioned(sentence, known) and signed(folder.forms, passage) and passage.statements:
            questions.append(f'Part of "{sentence}" gave no statement. Can the task do without it?')
        elif not passage.statements and _says_something(passage, names_in(passages[:index]), known, folder):
            questions.append(f'No statement was found for "{sentence}". Can the task do without it?')
        elif missing:
            warnings.append(_warning("unused-words", f'Not used: {", ".join(missing)}, in "{sentence}"'))
        elif not passage.statements and sounds_like_a_rule(sentence):
            warnings.append(_warning("unused-sentence", f'Not used: "{sentence}"'))
    return questions, warnings


def _keeps_what_it_takes_back(passage: Passage) -> bool:
    """Whether one thing got a value from before a "no wait", and another from after it."""
    sides = around_retraction(passage.sentence)
    if len(sides) == 1 or any(each.is_correction for each in passage.statements):
        return False
    valued = [(each.names(), words) for each in passage.statements for slot, words in each.filled() if slot.value_kind]
    earlier, later = (
        [names for names, words in valued if words in side and words not in other]
        for side, other in (sides, sides[::-1])
    )
    return any(names in later for names in earlier)


def _only_adds(passage: Passage, before: Sequence[Passage]) -> bool:
    """Whether a correction gave a thing one more value, beside the one that it may have meant to replace."""
    if not is_retraction(passage.sentence) or any(each.is_correction for each in passage.statements):
        return False

    def valued(passages: Sequence[Passage]) -> set[tuple[str, ...]]:
        claims = [claim for other in passages for each in other.statements for claim in each.split()]
        timed = [each for each in claims if any(slot.value_kind for slot in each.form.slots)]
        return {tuple(each.names()) or (each.form.name,) for each in timed}

    return bool(valued([passage]) & valued(before))


def _unsettled_peers(name: str, passage: Passage, passages: Sequence[Passage], folder: DomainFolder) -> list[str]:
    """The things of this one's type, but for those that other sentences place as this one places things."""
    statements = [each for other in passages for each in other.statements]
    objects = Objects(folder, statements)
    types = {name_key(label): objects.types[each] for each, label in objects.labels.items()}
    placing = {each.form for each in passage.statements if not any(slot.value_kind for slot in each.form.slots)}
    settled = {
        claim.names()[0] for each in statements if each.form in placing for claim in each.split() if claim.names()
    }
    peers = [each for each in names_in(passages) if types.get(name_key(each)) == types.get(name_key(name))]
    return [each for each in peers if each not in settled]


def _says_something(passage: Passage, earlier: Sequence[str], known: Sequence[str], folder: DomainFolder) -> bool:
    """Whether a sentence has a form's sign and a name, or relates two things that were named before it."""
    if mentioned(passage.sentence, known) and signed(folder.forms, passage):
        return True
    names = mentioned(passage.sentence, [name for name in earlier if name != "I"])
    runs = name_runs(passage.sentence, names)
    return len(names) > 1 and len(set(runs)) > 1 and not passage.sentence.endswith(("?", "？", ":", "："))


def _without_goal(passages: Sequence[Passage], folder: DomainFolder, must_settle: bool = False) -> set[str]:
    """The things that could have a goal, and have none, or with `must_settle` none that says where they end."""
    statements = [each for passage in passages for each in passage.statements]
    goals = [each for each in statements if each.form.is_goal]
    if any(not each.names() and re.search(r"\b(?:every|all)\b", str(each)) for each in goals):
        return set()
    objects = Objects(folder, statements)
    subjects = {each.form.slots[0].types[0] for each in goals if each.form.slots}
    fitting = {label for name, label in objects.labels.items() if folder.ancestors(objects.types[name]) & subjects}
    goals = [each for each in goals if each.form.settles or not must_settle]
    return set(map(name_key, fitting)) - {name_key(name) for each in goals for name in each.names()}


def _warning(code: str, message: str) -> Issue:
    return Issue(severity="warning", code=code, message=message)
