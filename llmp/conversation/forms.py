"""The statements that speak of an earlier plan, which only `revise` and `ask` take."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Form, parse_templates
from llmp.results import Step
from llmp.scheduling.kinds import kind_of

_MAX_LISTED_STEPS = 80


def _form(name: str, hint: str, *texts: str) -> Form:
    templates = parse_templates([text.replace("}", ":plan-event}") for text in texts])
    return Form(f"plan-{name}", templates, hint=hint, is_general=True)


STARTED = _form(
    "started", 'steps of the plan that have begun or are over, as "step 2" or "steps 1 to 3"', "[started|done]: {steps}"
)
NOT_STARTED = _form("not-started", "steps that are due, but have not begun", "not started: {steps}")
NOW = _form("now", "the present day and time; steps before it have started", "now: it is {time}", "it is now {time}")
FORGET = _form("forget", "takes back an earlier statement, which is repeated here", "forget: {statement}")
AFRESH = _form("afresh", "only if the user wants the best plan however much changes", "replan: from scratch")
_FORMS = (STARTED, NOT_STARTED, NOW, FORGET, AFRESH)


def with_revising_forms(folder: DomainFolder, steps: Sequence[Step] = ()) -> DomainFolder:
    """A model learns the plan's steps from a hint."""
    listed = "; ".join(f"{number}. {step.text}" for number, step in enumerate(steps[:_MAX_LISTED_STEPS], 1))
    forms = [replace(STARTED, hint=f"{STARTED.hint}. The plan is: {listed or 'empty'}"), FORGET, AFRESH]
    forms += [NOW, NOT_STARTED] if kind_of(folder.pddl) else []
    own = [form for form in folder.forms if form.name not in {each.name for each in _FORMS}]
    return replace(folder, forms=(*own, *forms))
