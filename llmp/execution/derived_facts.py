"""Put right the facts that follow from observed ones, by the `#program observe.` part of the domain's rules.

That part sees the beliefs as `given_init(F)`, the run's first facts as `first_init(F)`, `is(X,Type)`, and the task's
statements. For each predicate that it names in `derived(P)`, its `init(F)` replace the beliefs. It may make objects.
It runs after each surprise, and after every step for as long as it states an assumption.
"""

from dataclasses import dataclass, field

from llmp.domain.facts import given_facts
from llmp.domain.objects import Objects
from llmp.domain.rules import run_rules
from llmp.domain.symbols import Constant
from llmp.domain.values import Term
from llmp.errors import InputError
from llmp.execution.knowledge import Knowledge
from llmp.pddl.evaluation import Changes
from llmp.pddl.model import Fact

# The rules' runner returns only the outputs that it knows, and this part has no other use for `goal`.
_BRIDGE = "\ngoal(P) :- derived(P)."


@dataclass(frozen=True)
class DerivedFacts:
    changes: Changes = field(default_factory=lambda: Changes(frozenset(), frozenset(), {}))
    objects: dict[str, tuple[str, str]] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    predicates: frozenset[str] = frozenset()


def derived_facts(knowledge: Knowledge) -> DerivedFacts:
    folder, scene = knowledge.scene.folder, knowledge.scene
    if not folder.rules:
        return DerivedFacts()
    objects = Objects(folder, ())
    objects.types = {name: types[0] for name, types in scene.problem.objects.items()}
    facts = [*knowledge.task.stated, *given_facts(folder, knowledge.problem(), objects)]
    first = given_facts(folder, knowledge.task.scene.problem, objects)
    facts += [("first_init", terms) for name, terms in first if name == "given_init"]
    derived = run_rules(folder.rules + _BRIDGE, folder.rules_file, facts)
    if derived is None:
        raise InputError("the domain's rules reject these facts")
    spelled = {name.replace("-", "_"): name for name in [*folder.pddl.predicates, *folder.pddl.types]}
    made: dict[Term, str] = {}
    new: dict[str, tuple[str, str]] = {}

    def declared(name: Term) -> str:
        if (found := spelled.get(str(name).replace("-", "_"))) is None:
            raise InputError(f'{folder.rules_file}: the domain has no predicate or type "{name}"')
        return found

    def words(term: Term) -> str:
        return " ".join(map(words, term)) if isinstance(term, tuple) else scene.label(str(term))

    def ground(term: Term) -> Fact:
        head, *terms = term if isinstance(term, tuple) else (term,)
        names = [made.get(t) or (t.replace("_", "-") if isinstance(t, Constant) else str(t)) for t in terms]
        known = all(name in new or name in knowledge.now.universe.objects for name in names)
        if not known or len(names) != len(folder.pddl.predicates.get(declared(head), ())):
            raise InputError(f'{folder.rules_file}: "{words(term)}" is no fact of the domain')
        return (declared(head), *names)

    for term, type_name in derived["object"]:
        made[term] = knowledge.fresh_name(words(term), declared(type_name), new)
        new[made[term]] = words(term), declared(type_name)
    predicates = frozenset(declared(name) for (name,) in derived["goal"])
    holding = {fact for (term,) in derived["init"] if (fact := ground(term))[0] in predicates}
    believed = {fact for predicate in predicates for fact in knowledge.by_predicate[predicate]}
    assumptions = tuple(_filled(str(template), list(map(words, terms))) for template, *terms in derived["assumption"])
    changes = Changes(frozenset(holding - believed), frozenset(believed - holding), {})
    return DerivedFacts(changes, new, assumptions, predicates)


def _filled(template: str, words: list[str]) -> str:
    first, *rest = template.split("{}")
    return first + "".join(word + text for word, text in zip([*words, *"?" * len(rest)], rest, strict=False))
