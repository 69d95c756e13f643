"""Judge what a finished reading left out. What could change the plan becomes a question, and the rest a warning."""

import re
from collections.abc import Collection, Iterator, Sequence

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form
from llmp.domain.objects import Objects
from llmp.domain.statements import Passage
from llmp.domain.words import mentioned, name_key, name_words
from llmp.errors import Issue
from llmp.reading.guards import left_out, names_in, unused_values
from llmp.reading.lists import is_code
from llmp.reading.spans import named_days

_CLAUSE_BREAK = re.compile(r"[,;:，；：()]|\b(?:but|since|because|while|so)\b", re.IGNORECASE)
_DENIAL = (
    r"\b(?:not|never|cannot|avoid\w*|forbidden|banned|prohibited|off.limits|locked|blocked|(?:keep|stay)\w* (?:\w+ )"
    r"{0,4}(?:out|away|apart|off))\b|n't\b|不能|不要|不可|不得|不许|禁止"
)
_LIMIT = r"\b(?:at most|no more than|maximum|limit\w*|at a time)\b|最多"
_ORDER = r"\b(?:before|until|only after|prior to|ahead of)\b|之前"
_CONDITION = r"\b(?:unless|only if|provided that|as long as)\b|除非"
# For each kind of rule: the words that mark it in a sentence, and those that show that a form can say it.
_RULES = (
    (_DENIAL, rf"{_DENIAL}|\b(?:no|nothing|only|but|one way)\b"),
    (_LIMIT, rf"{_LIMIT}|\b(?:can|needs?|either)\b"),
    (_ORDER, rf"{_ORDER}|\b(?:after|order)\b"),
    (_CONDITION, _CONDITION),
)


def omissions(
    passages: Sequence[Passage], judged: Sequence[int], folder: DomainFolder
) -> tuple[list[str], list[Issue]]:
    """The questions and the warnings about the `judged` passages, which are those that a model read."""
    known = names_in(passages)
    used_anywhere = {word for name in known for word in name_words(name)}
    without_goal = _without_goal(passages, folder)
    questions, warnings, goal_has_begun = [], [], False
    for passage in (passages[index] for index in judged):
        sentence, missing = passage.sentence, left_out(passage, known)
        has_goal = any(each.form.is_goal for each in passage.statements)
        goal_has_begun |= has_goal
        grave = [
            *unused_values(passage, known),
            *(w for w in missing if is_code(w) and not mentioned(w, used_anywhere)),
        ]
        if mentioned(sentence, known) and any(slot.value_kind == "period" for f in folder.forms for slot in f.slots):
            stated = " ".join(map(str, passage.statements))
            grave += [day for day in named_days(sentence) if not mentioned(stated, [day])]
        if has_goal or (goal_has_begun and not passage.statements):
            grave += [name for name in missing if name_key(name) in without_goal]
        if rule := next(_unsaid_rules(passage, known), None):
            questions.append(f'This domain has no way to say "{rule}". Can the task do without it?')
        elif grave:
            questions.append(f'What does the plan have to do with {", ".join(dict.fromkeys(grave))}, in "{sentence}"?')
        elif missing:
            warnings.append(_warning("unused-words", f'Not used: {", ".join(missing)}, in "{sentence}"'))
        elif not passage.statements and any(re.search(marks, sentence, re.IGNORECASE) for marks, _ in _RULES):
            warnings.append(_warning("unused-sentence", f'Not used: "{sentence}"'))
    return questions, warnings


def _without_goal(passages: Sequence[Passage], folder: DomainFolder) -> set[str]:
    """The things that could have a goal, and have none."""
    statements = [each for passage in passages for each in passage.statements]
    goals = [each for each in statements if each.form.is_goal]
    if any(not each.names() and re.search(r"\b(?:every|all)\b", str(each)) for each in goals):
        return set()
    objects = Objects(folder, statements)
    subjects = {each.form.slots[0].types[0] for each in goals if each.form.slots}
    fitting = {label for name, label in objects.labels.items() if folder.ancestors(objects.types[name]) & subjects}
    return set(map(name_key, fitting)) - {name_key(name) for each in goals for name in each.names()}


def _unsaid_rules(passage: Passage, known: Collection[str]) -> Iterator[str]:
    """Clauses that forbid, limit or order something named, where no statement of the sentence can do that."""
    for clause in _CLAUSE_BREAK.split(passage.sentence):
        if mentioned(clause, known) or re.search(r"\d", clause):
            for marks, answers in _RULES:
                is_said = any(_can_say(each.form, answers) for each in passage.statements)
                if re.search(marks, clause, re.IGNORECASE) and not is_said:
                    yield clause.strip(" .。")


def _can_say(form: Form, answers: str) -> bool:
    """A form with a value can set a bound, as "busy" and "can carry" do."""
    words = " ".join([form.hint, *(cue for cue in form.cues if cue[:1] != "!"), *map(str, form.templates)])
    has_value = any(slot.value_kind for slot in form.slots)
    return (has_value and answers != _CONDITION) or bool(re.search(answers, words, re.IGNORECASE))


def _warning(code: str, message: str) -> Issue:
    return Issue(severity="warning", code=code, message=message)
