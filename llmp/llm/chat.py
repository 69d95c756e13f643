"""Chat completions, adapted to what each server accepts."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from llmp.errors import UnavailableError
from llmp.llm.connection import Connection, StatusError
from llmp.llm.protocol import Reply, Request
from llmp.llm.refusals import explain_status, lower_limit, quirk_behind

# Hidden reasoning counts towards the token limit, and callers size theirs for the visible reply.
_TOKENS_FOR_REASONING = 8192
# Servers cut prompts to a context of at least this size, less the half that some then drop.
_SHORTEST_CUT_PROMPT = 1000
_FULL_CONTEXTS = frozenset(2**power - spare for power in range(11, 18) for spare in (0, 1))
_PADDING = "\n\nThis time, reply with as few words as you can."
# Two Chinese characters, a word, or marks that do not lead into a word.
_AT_LEAST_A_TOKEN = re.compile(r"[\u3000-\ud7ff]{1,2}|[^\W\u3000-\ud7ff]+|[!-/:-@\[-^{-~]++(?!\w)")


class Chat:
    """One model on one server. What the server refuses is left out, and stays out once a call has worked."""

    def __init__(self, connection: Connection, model: str, *, is_llama_cpp: bool, advice: str = "") -> None:
        self._connection = connection
        self._model = model
        self._is_llama_cpp = is_llama_cpp
        self._advice = advice
        self._quirks: frozenset[str] = frozenset()

    def complete(self, request: Request) -> Reply:
        try:
            if self._is_llama_cpp and request.messages[-1].role == "assistant":
                return self._next_line(request)
            return self._next_message(request)
        except StatusError as error:
            raise explain_status(error, self._connection.label, self._model, self._advice) from None

    def _next_message(self, request: Request) -> Reply:
        deadline, quirks, ceiling = self._connection.deadline(), self._quirks, math.inf
        while True:
            limit = int(min(request.max_tokens + (_TOKENS_FOR_REASONING if "reasons" in quirks else 0), ceiling))
            body = self._body(replace(request, max_tokens=limit), quirks)
            try:
                answer = self._connection.post("/chat/completions", body, deadline)
            except StatusError as error:
                # llama.cpp refuses only a prompt that does not fit by itself.
                if not self._is_llama_cpp and (lower := lower_limit(error, limit)):
                    ceiling = lower
                elif (quirk := quirk_behind(error, body)) and quirk not in quirks:
                    quirks |= {quirk}
                elif quirk == "reasons":
                    return Reply(text="", cut_off=True)
                else:
                    raise
                continue
            try:
                reply = self._reply(request, answer)
                if reply.cut_off and "reasons" not in quirks and _shows_reasoning(answer, self._is_llama_cpp):
                    quirks |= {"reasons"}
                    continue
                if not self._is_llama_cpp:
                    self._refuse_if_cut(request, _tokens_read(answer), body, deadline)
            except (LookupError, TypeError, AttributeError, ValueError):
                label, words = self._connection.label, self._connection.quote(answer)
                raise UnavailableError(f"{label} sent something other than a chat completion: {words}") from None
            self._quirks = quirks
            return reply

    def _refuse_if_cut(self, request: Request, tokens_read: int, body: dict[str, Any], deadline: float) -> None:
        """A prompt was cut if its count is below what any tokenizer would give, or stays put when words are added."""
        fewest = sum(len(_AT_LEAST_A_TOKEN.findall(message.text)) for message in request.messages)
        is_cut = fewest > _SHORTEST_CUT_PROMPT and 0 < tokens_read < 0.9 * fewest
        if not is_cut and tokens_read in _FULL_CONTEXTS and fewest > 0.6 * tokens_read:
            *earlier, last = body["messages"]
            longer = body | {"messages": [*earlier, last | {"content": last["content"] + _PADDING}]}
            with suppress(StatusError):
                is_cut = _tokens_read(self._connection.post("/chat/completions", longer, deadline)) <= tokens_read
        if is_cut:
            raise UnavailableError(
                f"{self._connection.label} read only {tokens_read} tokens of a longer prompt. "
                "Give the model a larger context (in Ollama, set OLLAMA_CONTEXT_LENGTH), or shorten the task."
            )

    def _next_line(self, request: Request) -> Reply:
        """Versions of llama.cpp differ on whether a chat goes on with its last message, so this completes the text."""
        *earlier, begun = request.messages
        body = self._body(replace(request, messages=tuple(earlier)), frozenset())
        chat = {name: body.pop(name) for name in ("messages", "chat_template_kwargs")} | {"model": self._model}
        try:
            opening = self._connection.post(f"{self._connection.root}/apply-template", chat)["prompt"]
            body |= {"prompt": opening + _encodable(begun.text), "stop": ["\n"], "logprobs": 1}
            answer = self._connection.post("/completions", body)
            choice = answer["choices"][0]
            choice["message"] = {"content": choice["text"]}
            return self._reply(request, answer)
        except (LookupError, TypeError, AttributeError, ValueError):
            raise UnavailableError(f"{self._connection.label} does not answer as llama.cpp's server does.") from None

    def _body(self, request: Request, quirks: frozenset[str]) -> dict[str, Any]:
        messages = [{"role": message.role, "content": _encodable(message.text)} for message in request.messages]
        limit = "max_completion_tokens" if "max_tokens" in quirks else "max_tokens"
        body: dict[str, Any] = {
            "model": self._model,
            "messages": messages,
            limit: request.max_tokens,
        }
        sampling = {"temperature": request.temperature, "seed": request.seed}
        body |= {name: value for name, value in sampling.items() if name not in quirks}
        if self._is_llama_cpp:
            body["chat_template_kwargs"] = {"enable_thinking": False}
        if self._is_llama_cpp and request.grammar:
            body |= {"grammar": _encodable(request.grammar), "logprobs": True, "top_logprobs": 1}
        elif request.schema is not None and "json_schema" not in quirks:
            schema = {"name": "reply", "strict": True, "schema": dict(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif request.schema is not None and "json_object" not in quirks:
            body["response_format"] = {"type": "json_object"}
            if not any("JSON" in message["content"] for message in messages):
                messages[-1]["content"] += "\n\nReply in JSON."
        return body

    def _reply(self, request: Request, answer: Any) -> Reply:
        choice, usage = answer["choices"][0], answer.get("usage") or {}
        ending = choice.get("finish_reason")
        message = (choice.get("message") or {}) if ending in ("length", "content_filter") else choice["message"]
        if message.get("refusal") or ending in ("content_filter", "refusal"):
            reason = self._connection.quote(message.get("refusal") or "the server's content filter stopped it.")
            raise UnavailableError(f"The model {self._model} refused to answer: {reason}")
        reused = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        chances = [token["logprob"] for token in (choice.get("logprobs") or {}).get("content") or []]
        text, cut_off = _text_of(message.get("content")), ending in ("length", "insufficient_system_resource")
        # Under a grammar the text is what the caller asked for, down to a closing line break.
        if not (self._is_llama_cpp and request.grammar and text):
            text = _after_thinking(text) or ("" if cut_off else _after_thinking(_reasoning_in(message)))
        return Reply(
            text=text,
            cut_off=cut_off,
            prompt_tokens=max(0, _tokens_read(answer) - reused),
            completion_tokens=int(usage.get("completion_tokens") or 0),
            confidence=math.exp(min(chances)) if chances and None not in chances else None,
        )


def _tokens_read(answer: Any) -> int:
    return int((answer.get("usage") or {}).get("prompt_tokens") or 0)


def _shows_reasoning(answer: Any, is_llama_cpp: bool) -> bool:
    message, usage = answer["choices"][0].get("message") or {}, answer.get("usage") or {}
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    # Gemini's thinking shows only in the total, or as a reply that is cut off before it begins.
    uncounted = (usage.get("total_tokens") or 0) > _tokens_read(answer) + (usage.get("completion_tokens") or 0)
    text = _text_of(message.get("content"))
    # On this machine's processor, thousands of tokens more would take an hour.
    inline = not is_llama_cpp and ("think>" in text or not text)
    return bool(hidden or uncounted or inline or _reasoning_in(message))


def _reasoning_in(message: dict[str, Any]) -> str:
    return _text_of(message.get("reasoning_content") or message.get("reasoning"))


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or [] if part.get("type") == "text")


def _after_thinking(text: str) -> str:
    answer = text.rpartition("</think>")[2].strip()
    return "" if answer.startswith("<think>") else answer


def _encodable(text: str) -> str:
    """Bytes that were not text reach us from the command line as lone surrogates."""
    return text.encode("utf-8", "replace").decode()
