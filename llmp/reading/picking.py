"""Choose the domain that a task belongs to."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log

from llmp.domain.folder import DomainFolder
from llmp.errors import UnavailableError
from llmp.language.sentences import split_sentences
from llmp.language.words import singular, words_of
from llmp.llm.profile import profile_of
from llmp.llm.protocol import Message, Model, Request
from llmp.prompts import prompt
from llmp.reading.grammar import choice_grammar
from llmp.reading.typed import as_typed

_NONE = "other"
# How many words' worth of all domains' examples each domain's counts are smoothed with.
_PRIOR = 5000
_HEAD, _TAIL, _STRONG_CHARACTERS = 320, 160, 8000
_OFF_TOPIC = ("What is the tallest mountain in Chile?", "Draft a thank-you note to my neighbour for the plums.")


def pick_domains(text: str, folders: Sequence[DomainFolder], model: Model) -> Iterator[DomainFolder]:
    """The best domain, if any fits, and then a small model's second choice. Statements show their own domain."""
    objections = {}
    for position, folder in enumerate(folders):
        if typed := as_typed(text, folder):
            objections[position] = (len(typed.prose) + len(typed.slips), len(typed.draft(folder).questions))
    if objections:
        yield folders[min(objections, key=objections.__getitem__)]
        return

    by_name = {folder.name.casefold(): folder for folder in folders}
    listed = "\n".join(f"{name}: {folder.summary}" for name, folder in by_name.items())
    shown = [(" ".join(each.sentence for each in f.examples[0][:2]), n) for n, f in by_name.items() if f.examples]
    shown.insert(len(shown) // 2, (_OFF_TOPIC[0], _NONE))
    shown.append((_OFF_TOPIC[1], _NONE))
    messages = [Message("system", prompt("picking", domains=listed, none=_NONE))]
    for example, name in shown:
        messages += [Message("user", example), Message("assistant", name)]
    # A task says what it is about at its start, and what it wants at its end.
    excerpt = text if len(text) <= _HEAD + _TAIL else f"{text[:_HEAD]} … {text[-_TAIL:]}"
    is_strong = profile_of(model).strong
    request = Request(
        messages=(*messages, Message("user", text[:_STRONG_CHARACTERS] if is_strong else excerpt)),
        # Room for a reasoning model to think; under the grammar the reply is one word.
        max_tokens=20 if model.takes_grammar and not is_strong else 2000,
        fixed_messages=len(messages),
    )
    reply = model.complete(replace(request, grammar=None if is_strong else choice_grammar([*by_name, _NONE])))
    answer = reply.text.casefold()
    named = [name for name in [*by_name, _NONE] if re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", answer)]
    if reply.cut_off or len(named) != 1:
        cause = "was cut off" if reply.cut_off else "named no single domain"
        raise UnavailableError(f"The model's reply {cause}. Name the domain with --domain, or try another model.")
    if named[0] == _NONE:
        return
    yield from [by_name[named[0]]] if is_strong else _by_examples(excerpt, folders, by_name[named[0]])


def _by_examples(text: str, folders: Sequence[DomainFolder], picked: DomainFolder) -> list[DomainFolder]:
    """A small model confuses neighbouring domains, so its pick is held against those that have the text's words.

    Where these differ, the one whose examples fit the clauses best comes first.
    """
    lines = {each.name: [each.summary, *each.example_bank.splitlines()] for each in folders}
    counts = {name: Counter(word for line in its for word in _words(line)) for name, its in lines.items()}
    usual = {word: sum(its[word] / its.total() for its in counts.values()) / len(counts) for word in _words(text)}

    def likelihood(folder: DomainFolder) -> float:
        its = counts[folder.name]
        return sum(log((its[w] + _PRIOR * share) / (its.total() + _PRIOR)) for w, share in usual.items() if share)

    likeliest = sorted((each for each in folders if each.example_bank), key=likelihood, reverse=True)[:2]
    if not picked.example_bank or likeliest[0] is picked:
        return [picked]
    rivals = {each.name: each for each in (picked, *likeliest)}.values()
    return sorted(rivals, key=lambda folder: _cost(text, folder))[:2]


def _cost(text: str, folder: DomainFolder) -> float:
    from llmp.reading.analogy import Analogy, Before
    from llmp.reading.coverage import Names
    from llmp.reading.vocabulary import learn_vocabulary

    vocabulary, before, cost = learn_vocabulary(folder), Before(Names(), [], [], "", is_wished=False), 0.0
    for sentence in split_sentences(text):
        fit = Analogy(sentence.text, before, vocabulary, folder).read()
        before.names.add(fit.statements)
        before, cost = replace(before, last=fit.statements or before.last), cost + fit.cost * bool(fit.statements)
    return cost


def _words(text: str) -> set[str]:
    return set(map(singular, words_of(text)))
