"""The sections of a domain to a checked `Domain`."""

from llmp.pddl import model as m
from llmp.pddl.actions import ActionReader
from llmp.pddl.constraint_reader import read_constraints, signatures
from llmp.pddl.declarations import Declarations
from llmp.pddl.formulas import counted, scope_of
from llmp.pddl.logic import dependencies, walk
from llmp.pddl.sections import sort_sections
from llmp.pddl.tokens import Faults, Group, Node, Word


def build_domain(name: Word, groups: list[Group], faults: Faults) -> m.Domain:
    sections = sort_sections(groups, "domain", faults)
    names = Declarations(faults, m.Domain(name=""))
    reader = ActionReader(names)
    requirements = tuple(found for section in sections[":requirements"] for found in names.requirements(section))
    _declare_types(sections[":types"], names)
    for section in sections[":constants"]:
        names.declare_objects(section)
    for section in sections[":predicates"]:
        for node in section.items[1:]:
            _declare(node, "predicate", names.predicates, names)
    for section in sections[":functions"]:
        _declare_functions(section, names)
    axioms = _axioms(sections[":derived"], reader)
    actions: dict[str, m.Action] = {}
    durative_actions: dict[str, m.DurativeAction] = {}
    for section in sections[":action"]:
        action = reader.action(_action_name(section, names), section)
        actions.setdefault(action.name, action)
    for section in sections[":durative-action"]:
        durative = reader.durative_action(_action_name(section, names), section)
        durative_actions.setdefault(durative.name, durative)
    constraints, preferences = read_constraints(reader, sections[":constraints"], signatures(actions, durative_actions))
    return m.Domain(
        name=(name.text and names.name(name, "a domain")) or "",
        requirements=requirements,
        types=names.types,
        constants=names.objects,
        predicates=names.predicates,
        functions=names.functions,
        actions=actions,
        durative_actions=durative_actions,
        axioms=axioms,
        constraints=constraints,
        preferences=preferences,
        places=names.places,
        faulty=frozenset(names.faulty | {key for key in faults.undeclared_names if key[0] != "object"}),
    )


def _declare_types(sections: list[Group], names: Declarations) -> None:
    """A type that is named only as a parent is declared by that."""
    types, hierarchy = names.types, m.Domain(name="", types=names.types)
    parents_so_far: dict[str, None] = {}
    for section in sections:
        for node, parents in names.typed_list(section.items[1:], declaring=True):
            name = names.name(node, "a type")
            if name is None or (name == "object" and parents == ("object",)):
                continue
            parents = tuple(parent for parent in parents if parent != "?")
            could_loop = name in parents_so_far or name in parents or name == "object"
            if could_loop and any(name in hierarchy.ancestors(parent) for parent in parents):
                names.faults.error(node, "type-cycle", f"the type '{name}' would lie under itself")
                parents = ()
            parents_so_far.update(dict.fromkeys(parents))
            if name != "object":
                merged = dict.fromkeys((*types.get(name, ()), *parents))
                types[name] = tuple(parent for parent in merged if parent != "object") or ("object",)
    for parent in parents_so_far:
        types.setdefault(parent, ("object",))


def _declare(node: Node, kind: str, declared: dict[str, tuple[m.Parameter, ...]], names: Declarations) -> None:
    if isinstance(node, Word) or not node.items:
        names.faults.expected(node, f"a {kind} such as (name ?x - type)")
        if isinstance(node, Word):
            names.faulty.add((kind, node.text))
        return
    name = names.name(node.items[0], f"a {kind}")
    parameters = names.parameters(node.items[1:], placeholders=True)
    if name in declared:
        same = [p.types for p in parameters] == [p.types for p in declared[name]]
        message = f"the {kind} '{name}' is already declared on line {names.places[kind, name][0]}"
        if same:
            names.faults.warning(node, "duplicate", message)
        else:
            names.faults.error(node, "duplicate", f"{message}, with other arguments")
            names.faulty.add((kind, name))
    elif name:
        declared[name] = parameters
        names.mark(node, kind, name)


def _declare_functions(section: Group, names: Declarations) -> None:
    for node, types in names.typed_list(section.items[1:], declaring=True):
        _declare(node, "function", names.functions, names)
        if isinstance(node, Group) and types not in (("number",), ("object",)):
            names.faults.unsupported(node, f"object fluents (functions of type {types[0]}, not number)")
            names.faulty.add(("function", node.head))


def _action_name(section: Group, names: Declarations) -> str:
    if len(section.items) < 2 or (isinstance(section.items[1], Word) and section.items[1].text[0] == ":"):
        names.faults.error(section, "syntax", f"expected the action's name after {section.head}")
        section.items.insert(1, Word(f"line-{section.line}", section.line, section.column))
    name = names.name(section.items[1], "an action") or f"line-{section.line}"
    if place := names.places.get(("action", name)):
        names.faults.error(section.items[1], "duplicate", f"the action '{name}' is already declared on line {place[0]}")
    names.mark(section, "action", name)
    return name


def _axioms(sections: list[Group], reader: ActionReader) -> tuple[m.Axiom, ...]:
    names, faults = reader.names, reader.faults
    found: list[tuple[Group, m.Axiom]] = []
    for section in sections:
        if not reader.has_parts(section, 2, "(:derived (PREDICATE VARIABLES) CONDITION)"):
            continue
        head = section.items[1]
        if isinstance(head, Word) or not head.head:
            faults.expected(head, "a predicate such as (name ?x - type)")
            continue
        parameters = names.parameters(head.items[1:])
        body = reader.condition(section.items[2], scope_of(parameters))
        declared = names.predicates.get(head.head)
        if declared is None:
            advice = "a derived predicate is also listed under :predicates"
            faults.undeclared(Word(head.head, head.line, head.column + 1), "predicate", names.predicates, advice)
        elif len(declared) != len(parameters):
            message = f"'{head.head}' takes {counted(len(declared), 'argument')}, but this rule has {len(parameters)}"
            faults.error(head, "arity", message)
        else:
            names.derived.add(head.head)
            found.append((head, m.Axiom(head.head, parameters, body)))
    reached = dependencies(axiom for _, axiom in found)
    sound = []
    for head, axiom in found:
        negated = (part for part, positive in walk(axiom.body) if isinstance(part, m.Atom) and not positive)
        if any(axiom.predicate in reached.get(atom.predicate, ()) for atom in negated):
            faults.error(head, "derived", f"the derived predicate '{axiom.predicate}' depends on its own negation")
        else:
            sound.append(axiom)
    return tuple(sound)
