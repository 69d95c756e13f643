"""Write the final answer from stored outputs. A text whose figures they do not bear out is never given."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from llmp.errors import UnavailableError
from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model, Request
from llmp.llm.structured import sent_back
from llmp.prompts import prompt
from llmp.workflow.figures import Evidence
from llmp.workflow.prompting import Finding, opening, show
from llmp.workflow.replies import Strict, as_json, ask

_SMALL_TOKENS, _LARGE_TOKENS, _CRITIC_TOKENS = 400, 4000, 200
_MOST_ROUNDS = 2


class _Critique(Strict):
    """Each field holds a fault, or null."""

    completeness: str | None
    accuracy: str | None
    structure: str | None


@dataclass
class Writer:
    """`cut` lists the findings that the model saw only in part, and `warnings` has each warning's code and text."""

    request: str
    findings: Sequence[Finding]
    missing: Sequence[str]
    evidence: Evidence
    model: Model
    critic: Model | None
    cut: list[str] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)

    def write(self) -> str:
        """The model's answer, or failing that the outputs as they are."""
        try:
            results, self.cut = show(self.findings, self.model)
            results += "".join(f"\n{label}: not available" for label in self.missing)
            brief = f"Request: {self.request}\nResults:\n{results}"
            messages = [*opening("answering"), Message("user", brief)]
            draft = self._draft(messages)
        except UnavailableError as error:
            self.cut = []
            self.warnings.append(
                ("answer-rejected", f"The model's answer was set aside, and the outputs stand: {error}")
            )
            return self._listing()
        try:
            for _ in range(_MOST_ROUNDS if self.critic else 0):
                critique = self._criticise(brief, draft)
                if not (faults := [f"{name}: {fault}" for name, fault in critique if fault]):
                    break
                order = f"A critic found these faults. {' '.join(faults)}\nWrite the whole answer again, mended."
                before, draft = draft, self._draft(sent_back(self.model, messages, draft, order))
                if draft == before or not (critique.completeness or critique.accuracy):
                    break
        except UnavailableError as error:
            self.warnings.append(("revision-rejected", f"The answer stands without the critic's changes: {error}"))
        return draft

    def _draft(self, messages: Sequence[Message]) -> str:
        limit, fault = _LARGE_TOKENS if profile_of(self.model).strong else _SMALL_TOKENS, ""
        for _ in range(2):
            request = Request(messages=tuple(messages), max_tokens=limit, fixed_messages=len(opening("answering")))
            reply = self.model.complete(request)
            if reply.cut_off or not reply.text.strip():
                raise UnavailableError("its reply was cut off" if reply.cut_off else "its reply was empty")
            if not (fault := "; ".join(self.evidence.faults(reply.text))):
                return reply.text.strip()
            order = f"{fault}. Write the answer again. Copy figures from the results, and work none out."
            messages = sent_back(self.model, messages, reply.text, order)
        raise UnavailableError(fault)

    def _criticise(self, brief: str, draft: str) -> _Critique:
        assert self.critic is not None
        messages = [Message("system", prompt("criticising")), Message("user", f"{brief}\nDraft: {as_json(draft)}")]
        return ask(self.critic, messages, 1, _Critique, _CRITIC_TOKENS)

    def _listing(self) -> str:
        lines = [f"- {each.label}: {json.dumps(each.output, ensure_ascii=False)}" for each in self.findings]
        return "\n".join(["No checked answer could be written. These are the results:", *lines])
