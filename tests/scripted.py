"""A model that gives set replies, for testing control flow only."""

from dataclasses import replace

from llmp.llm.protocol import Reply


class ScriptedModel:
    """Where it is asked to go on with a read-back, a reply holds all of one clause's lines, or "nothing"."""

    name = "scripted"

    def __init__(self, *replies, takes_grammar=True):
        self.takes_grammar = takes_grammar
        self.replies = list(replies)
        self.requests = []
        self._lines = []

    def complete(self, request):
        last = request.messages[-1]
        is_choice = (
            last.role == "assistant" and "statement ::=" not in request.grammar and "[^#]" not in request.grammar
        )
        if is_choice or (last.role == "assistant" and not last.text.splitlines()[-1].startswith(("# ", "In "))):
            return self._lines.pop(0) if self._lines else Reply(text="#")
        self.requests.append(request)
        assert self.replies, f"no reply is scripted for: {last.text}"
        reply = self.replies.pop(0)
        reply = reply if isinstance(reply, Reply) else Reply(text=reply)
        if last.role != "assistant":
            return reply
        first, *self._lines = (
            replace(reply, text="#" if line == "nothing" else line) for line in reply.text.split("\n")
        )
        return first

    def close(self):
        pass
