"""Why a goal cannot be met, as data that can be put in anyone's words."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from llmp.pddl.model import Atom, Fact, Formula, Not, PlanRule
from llmp.pddl.writer import name_rule, write_fact, write_formula

Say = Callable[[Fact], str]

_MOST_NAMED = 6


def write_pattern(pattern: Fact) -> str:
    """PDDL, with repeated `?type` terms numbered, since they need not be the same object."""
    terms = pattern[1:]
    numbered = (
        f"{term}{terms[: index + 1].count(term)}" if term[0] == "?" and terms.count(term) > 1 else term
        for index, term in enumerate(terms)
    )
    return write_fact((pattern[0], *numbered))


@dataclass(frozen=True, kw_only=True)
class Reason:
    """`goals` cannot be met together. In `facts`, a term such as `?room` stands for any object of that type.

    | kind | meaning |
    | missing | `actions` need one of `facts`, and none holds at the start or can be brought about |
    | blocked | `actions` need `facts` to be false, and nothing makes them so |
    | unreachable | no action can bring about the goal, and no missing fact was found to blame |
    | exclusive | the goals can never hold at the same time |
    | conflict | a planner proved that no plan meets them all; `facts`, if any, were shown to be enough to mend it |
    | constraints | a planner proved that no plan for `goals`, if any, keeps all of `rules` |

    `certain` is false where `facts` are one way to mend the problem among others, or where fewer `rules` may do.
    """

    kind: Literal["missing", "blocked", "unreachable", "exclusive", "conflict", "constraints"]
    goals: tuple[Formula, ...]
    facts: tuple[Fact, ...] = ()
    actions: tuple[str, ...] = ()
    rules: tuple[PlanRule, ...] = ()
    certain: bool = True

    def message(self, say: Say = write_pattern) -> str:
        """One sentence, with no capital or full stop. `say` words a fact, and leaves `?type` terms as they are."""
        say = say if say is write_pattern else partial(_quoted, say)
        goals = listed([_goal(goal, say) for goal in self.goals], "and")
        facts = [say(fact) for fact in self.facts]
        needs = listed(self.actions, "and") + (" needs" if len(self.actions) == 1 else " need")
        unmet = f"the goal {goals} cannot be met" if len(self.goals) == 1 else f"the goals {goals} cannot all be met"
        match self.kind:
            case "constraints":
                rules = listed(list(dict.fromkeys(map(name_rule, self.rules))), "and")
                reaches = f"reaches the goal{'s' * (len(self.goals) > 1)} {goals} and " if goals else ""
                return f"no plan {reaches}keeps {rules}" + " (fewer may do: time ran out)" * (not self.certain)
            case "exclusive":
                return f"the goals {goals} can never hold at the same time"
            case "unreachable":
                return f"{unmet}: no action can ever bring it about"
            case "conflict":
                return unmet + (f": it would work if {listed(facts, 'and')} held at the start" if facts else "")
            case "blocked":
                return f"{unmet}: {needs} {listed(facts, 'and')} to be false, and nothing makes it so"
        example = "" if self.certain else "a fact such as "
        several = len(facts) > 1 or any(term[0] == "?" for term in self.facts[0][1:])
        lack = "nothing of the kind holds at the start" if several else "that does not hold at the start"
        return f"{unmet}: {needs if self.actions else 'it needs'} {example}{listed(facts, 'or')}, but {lack}"


def listed(words: Sequence[str], joint: str) -> str:
    if len(words) > _MOST_NAMED:
        words = [*words[: _MOST_NAMED - 1], f"{len(words) - _MOST_NAMED + 1} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def _quoted(say: Say, fact: Fact) -> str:
    """A domain's wording is a clause, which needs quotes inside another sentence. PDDL has its brackets."""
    words = say(fact)
    if words.startswith("("):
        return words
    for term in fact[1:]:
        if term[0] == "?":
            vague = "something" if term == "?object" else f"some {term[1:]}"
            words = vague.join(re.split(rf"(?:\bthe )?{re.escape(term)}(?![\w-])", words))
    return f'"{words}"'


def _goal(goal: Formula, say: Say) -> str:
    if isinstance(goal, Atom) and goal.predicate != "=":
        return say((goal.predicate, *goal.terms))
    if isinstance(goal, Not) and isinstance(goal.part, Atom):
        words = _goal(goal.part, say)
        return f"(not {words})" if words.startswith("(") else f"not {words}"
    return " ".join(write_formula(goal).split())
