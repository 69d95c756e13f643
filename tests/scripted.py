"""A model that gives set replies, for testing control flow only."""

from llmp.llm.protocol import Reply


class ScriptedModel:
    name = "scripted"

    def __init__(self, *replies, takes_grammar=True):
        self.takes_grammar = takes_grammar
        self.replies = list(replies)
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        assert self.replies, f"no reply is scripted for: {request.messages[-1].text}"
        reply = self.replies.pop(0)
        return reply if isinstance(reply, Reply) else Reply(text=reply)

    def close(self):
        pass
