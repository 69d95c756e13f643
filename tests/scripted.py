"""A model that gives set replies, for testing control flow only."""

from dataclasses import replace

from llmp.llm.protocol import Reply


class ScriptedModel:
    """Where it is asked to go on with a read-back, a reply holds all of one sentence's lines, or "nothing".

    `urge` is how likely it is to open a line after all, where it wrote nothing.
    """

    name = "scripted"

    def __init__(self, *replies, takes_grammar=True, urge=0.0):
        self.urge = urge
        self.takes_grammar = takes_grammar
        self.replies = list(replies)
        self.requests = []
        self._lines = []

    def complete(self, request):
        last = request.messages[-1]
        if request.max_tokens == 1:
            return Reply(text="", cut_off=True, confidence=self.urge)
        if last.role == "assistant" and not last.text.splitlines()[-1].startswith(("# ", "In ", "Here ")):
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
