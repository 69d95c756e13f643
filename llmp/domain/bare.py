"""Statement forms made from a PDDL domain's own types, predicates and functions."""

from collections.abc import Iterator, Sequence

from llmp.domain.forms import Form, Slot, Template
from llmp.pddl.model import Domain, Parameter


def bare_forms(domain: Domain) -> tuple[tuple[Form, ...], str]:
    """The forms, and the rules that give them their meaning."""
    made = list(_forms_and_rules(domain))
    return tuple(form for form, _ in made), "\n".join(rule for _, rule in made)


def bare_example(domain: Domain) -> str:
    """A worked example that shows the notation. It cannot show the meaning, which only the author knows."""
    derived = {axiom.predicate for axiom in domain.axioms}
    changed = [
        effect.change.atom.predicate
        for action in domain.actions.values()
        for effect in action.effects
        if hasattr(effect.change, "atom")
    ]
    usable = [name for name in dict.fromkeys([*changed, *domain.predicates]) if name not in derived]
    usable.sort(key=lambda name: -min(len(domain.predicates[name]), 2))
    lines = ["# Thanks for helping with this."]
    for opening, tag, names in (("At first", "start", usable[:3]), ("In the end I want", "goal", usable[:1])):
        for name in names:
            things = [
                f"{'thing' if each.types[0] == 'object' else each.types[0]}{number + (7 if tag == 'goal' else 5)}"
                for number, each in enumerate(domain.predicates[name])
            ]
            sentence = " ".join([*things[:1], name.replace("-", " "), *things[1:]])
            lines += [f"# {opening} {sentence}.", f"{tag}: {name}({', '.join(things)})"]
    return "\n".join(lines)


def slots_for(parameters: Sequence[Parameter]) -> tuple[Slot, ...]:
    """Each is named after its type, and numbered if need be. `n` is kept for a function's value."""
    labels = [each.name[1:] if each.types == ("object",) else "|".join(each.types) for each in parameters]
    return tuple(
        Slot(label + (str(index + 1) if labels.count(label) > 1 or label == "n" else ""), each.types)
        for index, (label, each) in enumerate(zip(labels, parameters, strict=True))
    )


def _forms_and_rules(domain: Domain) -> Iterator[tuple[Form, str]]:
    derived = {axiom.predicate for axiom in domain.axioms}
    for number, type_name in enumerate(domain.types):
        if type_name != "object" or len(domain.types) == 1:
            template = Template((f"objects of type {type_name}: ", ""), (Slot("name", (type_name,), "each"),))
            yield Form(f"type{number}", (template,)), ""
    for number, (name, parameters) in enumerate(domain.predicates.items()):
        for head, tag in (("init", "start: "), ("goal", "goal: "), ("goal_not", "goal: not ")):
            if head != "init" or name not in derived:
                template = _call(tag + name, parameters, ")")
                form = Form(f"{head}{number}", (template,), is_goal=head != "init")
                yield form, f"{head}({_term(name, parameters)}) :- {form.name}({','.join(_variables(parameters))})."
    for number, (name, parameters) in enumerate(domain.functions.items()):
        if name != "total-cost":
            call = _call("start: " + name, parameters, ") = ")
            form = Form(f"value{number}", (Template((*call.literals, ""), (*call.slots, Slot("n", ("decimal",)))),))
            yield (
                form,
                f"value({_term(name, parameters)},N) :- {form.name}({','.join([*_variables(parameters), 'N'])}).",
            )


def _call(opening: str, parameters: Sequence[Parameter], closing: str) -> Template:
    if not parameters:
        return Template((f"{opening}({closing}",), ())
    slots = slots_for(parameters)
    return Template((opening + "(", *[", "] * (len(slots) - 1), closing), slots)


def _variables(parameters: Sequence[Parameter]) -> list[str]:
    return [f"X{index}" for index in range(len(parameters))]


def _term(name: str, parameters: Sequence[Parameter]) -> str:
    return f'("{name}",{",".join(_variables(parameters))})'
