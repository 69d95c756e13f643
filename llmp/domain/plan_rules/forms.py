"""The statement forms of rules. They are the same in every domain; only the wording inside them differs."""

from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, Statement, parse_templates
from llmp.domain.plan_rules.wordings import usual_wordings

_PREFIX = "rule-"


def _form(name: str, text: str, hint: str = "", settles: tuple[str, ...] = ()) -> Form:
    for slot in ("event", "fact", "other"):
        text = text.replace(f"{{{slot}}}", f"{{{slot}:plan-event}}")
    return Form(_PREFIX + name, parse_templates([text]), name == "sometime", settles, hint, is_general=True)


NEVER = _form("never", "never: {event}")
TOGETHER = _form("together", "never: {fact} while {other}")
UNLESS = _form("unless", "never: {fact} unless {other}")
ALWAYS = _form("always", "always: {fact}")
SOMETIME = _form("sometime", "at some point: {event}")
BEFORE = _form("before", "order: {fact} before {other}", "the other may not hold until the first has held")
TIMES = _form("times", "at most {count} [times|time]: {event}", settles=("rule-times", "event"))
AT_ONCE = _form("at-once", "at most {count} at once: {fact}", 'counts over its "any"', ("rule-at-once", "fact"))
UNUSED = _form("unused", "never use: {event}", "here the event is only a name, which no step may involve")


def rule_forms(folder: DomainFolder) -> tuple[Form, ...]:
    # These models have plans of their own shape, and state their rules in forms of their own.
    if folder.pddl.is_own_model:
        return ()
    facts, actions = list_wordings(folder, False), list_wordings(folder, True)
    types = [name for name in (*folder.pddl.types, *folder.kinds) if name not in ("object", *folder.bookkeeping)]
    hint = (
        f"this and the next forms are rules on the whole plan. A fact or other is one of: {facts}. An event is a fact, "
        f"or one of these actions, whose later parts may be left out: {actions}. In place of a name there may be "
        '"A or B", "any TYPE", "any TYPE but A", "each TYPE" to repeat the rule for each, or in the other "the same '
        f'TYPE". A TYPE is one of: {", ".join(types) or "object"}; "the TYPE" is the only one of its type. '
        "A fact is forbidden at the start too. Every name must also stand in a statement that is no rule"
    )
    return replace(NEVER, hint=hint), TOGETHER, UNLESS, ALWAYS, SOMETIME, BEFORE, TIMES, AT_ONCE, UNUSED


def list_wordings(folder: DomainFolder, of_actions: bool) -> str:
    return ", ".join(dict.fromkeys(f'"{each}"' for each in usual_wordings(folder) if each.is_action == of_actions))


def is_rule(statement: Statement) -> bool:
    return statement.form.name.startswith(_PREFIX)


def is_about_plan(statement: Statement) -> bool:
    """A rule, or word of an earlier plan. The domain's own rules never see these, and no author's form has a "-"."""
    return "-" in statement.form.name
