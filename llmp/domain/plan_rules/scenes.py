"""Put a task's rules on its problem."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.facts import standing
from llmp.domain.forms import Statement
from llmp.domain.names import other_names
from llmp.domain.objects import Objects
from llmp.domain.plan_rules.events import UnclearRuleError, Vocabulary
from llmp.domain.plan_rules.forms import is_rule
from llmp.domain.plan_rules.meaning import constraints_of, no_steps_with
from llmp.domain.scene import Scene
from llmp.domain.statements import Passage
from llmp.language.words import name_words
from llmp.pddl.model import PlanRule


def with_rules(
    scene: Scene, objects: Objects, statements: Sequence[Statement], unused: Sequence[str]
) -> tuple[Scene, list[str]]:
    """The scene, and a question for each rule that is unclear. No step may involve an object in `unused`."""
    vocabulary = Vocabulary(scene, objects.types, other_names(statements))
    constraints = [
        rule for name in unused for rule in no_steps_with([name], vocabulary, f"{scene.label(name)} is out of use")
    ]
    questions = []
    for rule in standing(list(filter(is_rule, statements))):
        try:
            constraints += constraints_of(rule, vocabulary)
        except UnclearRuleError as error:
            questions.append(f'The rule "{rule}" {error}')
    return replace(scene, problem=replace(scene.problem, constraints=tuple(dict.fromkeys(constraints)))), questions


def in_own_words(rule: PlanRule, passages: Sequence[Passage]) -> PlanRule:
    """Worded as the sentence that it came from, which is that of the shortest statement with all its words."""
    words = set(name_words(rule.wording)) - {"is"}
    found = [
        (rule.wording not in text, len(text), passage.sentence)
        for passage in passages
        for text in map(str, passage.statements)
        if words and words <= set(name_words(text))
    ]
    return replace(rule, wording=min(found)[2]) if found else rule
