"""Read a task clause by clause, under a grammar. This is the route for small models."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from llmp.domain.building import Question
from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.statements import Passage, write_readback
from llmp.language.lexicons import LEXICON
from llmp.language.ranges import as_row, spell_out
from llmp.language.words import has_any, is_retraction, mentioned, singular, with_spaces
from llmp.reading.analogy import Analogy, Before, Fit
from llmp.reading.checks import clauses_of
from llmp.reading.claims import Claim, Finding, Part, Reading, Span, meaning
from llmp.reading.coverage import Names, owed, unexplained
from llmp.reading.fitting import contradicts, in_mood, twins
from llmp.reading.lines import Context, Lines, LineWriter
from llmp.reading.matching import Word
from llmp.reading.shapes import Shape, learn_shape
from llmp.reading.values import on_day_of
from llmp.reading.vocabulary import Vocabulary

# What the model sees is cut back to half of this, so that the engine can reuse its work between cuts.
_MAX_SHOWN_BYTES = 7000
_MAX_CLAUSE_CHARACTERS, _MAX_LEAD_CHARACTERS, _MOST_SHAPES = 2000, 200, 30
_UNSURE, _MOST_DOUBTED = 0.1, 6
# Of the clauses that were read without it, the model sees the last few. A reading that leaves many words is no reading.
_MOST_CAUGHT_UP, _MOST_LOOSE = 2, 2


@dataclass
class StepwiseReader:
    """One read-back for each task, so that a clause is read in the light of those before it.

    `objections` gives the rules' questions about a reading. `given` are the statements from files. `rereads` is how
    many clauses may be read again.
    """

    folder: DomainFolder
    vocabulary: Vocabulary
    writer: LineWriter
    objections: Callable[[Reading], Sequence[Question]]
    progress: Callable[[str], None]
    given: Sequence[Statement] = ()
    rereads: int = 2
    thinks: bool = False
    _contexts: dict[Span, tuple[int, Context]] = field(default_factory=dict)

    def read(self, reading: Reading, indices: Sequence[int], seed: int | None = None) -> Iterator[Part]:
        earlier = reading.parts[: indices[0]]
        said = [*self.given, *(each for part in earlier for each in part.statements)]
        shown = [Passage(part.sentence, part.statements) for part in earlier if part.claims and part.span]
        names, shapes, lead, unshown = Names(said), list[Shape](), "", list[Passage]()
        last = shown[-1].statements if shown else []
        has_wished = any(each.form.is_goal for each in said)
        has_goals = any(form.is_goal for form in self.vocabulary.forms)
        for index in indices:
            part, claims = replace(reading.parts[index], by="code"), list[Claim]()
            assert part.span
            end = part.span[1]
            heading = reading.words(part.heading) if part.heading else ""
            lead, mood = heading if heading.endswith("?") else lead, lead or heading
            for span in clauses_of(reading, part.span, self.vocabulary.has_times):
                clause = spell_out(reading.words(span), self.vocabulary.has_times)
                mood, here = lead or mood, [each.statement for each in claims]
                statements, chances = self._by_code(clause, shapes, names), list[float]()
                if statements is None:
                    title = f"{heading} {lead}" if lead.endswith((":", "：", "?")) else heading
                    before = Before(names, here, last, title, has_goals and has_any(mood, LEXICON.wishes))
                    fit = self._by_analogy(clause, before)
                    lines = _lines(clause, fit.statements, is_doubtful=False)
                    forms = in_mood(self.vocabulary.open_forms(f"{heading} {lead} {clause}"), clause, mood, has_wished)
                    near = [name for each in reversed(here) for name in each.names()]
                    view = _trimmed([*shown, *unshown[-_MOST_CAUGHT_UP:]])
                    context = Context(tuple(view), tuple(said), names, forms, near, lead[-_MAX_LEAD_CHARACTERS:], seed)
                    self._contexts.setdefault(span, (index, context))
                    if seed is not None or not self._is_sure(clause, fit, names):
                        self.progress(f"Reading sentence {index - indices[0] + 1} of {len(indices)}")
                        lines = self._better(clause, fit, self.writer.write(clause, context), names)
                        part, shown, unshown = replace(part, by="model"), view, []
                    statements, chances = lines.statements, lines.chances
                    # A clause with nothing under it is not shown, since the model would copy that.
                    unshown += [lines.shown] if statements else []
                    if statements and said and statements[-1].form.is_goal != said[-1].form.is_goal:
                        shapes = []
                    is_whole = all(chances) and not self._left(clause, statements, names)
                    if is_whole and (shape := learn_shape(clause, statements)):
                        shapes = [shape, *shapes[:_MOST_SHAPES]]
                # The same words can mean something else under a new heading, or once the goal has begun.
                is_wish = has_goals and has_any(clause, LEXICON.wishes)
                leads_in = not statements and (is_wish or span[1] < end or clause.endswith((":", "：")))
                shapes, lead = ([], clause) if leads_in else (shapes, "")
                has_wished |= is_wish or any(each.form.is_goal for each in statements)
                claims += self._claims(reading, part, span, statements, chances)
                said += statements
                names.add(statements)
            last = [each.statement for each in claims] or last
            yield replace(part, claims=tuple(claims))

    def _by_analogy(self, clause: str, before: Before) -> Fit:
        fit = Analogy(with_spaces(clause, before.names.spellings.values()), before, self.vocabulary, self.folder).read()
        is_loose = len(self._left(clause, fit.statements, before.names)) + fit.slips > _MOST_LOOSE + len(fit.statements)
        return Fit([], 0, 0) if is_loose or fit.slips > _MOST_LOOSE + len(fit.statements) // 4 else fit

    def _is_sure(self, clause: str, fit: Fit, names: Names) -> bool:
        """Where the examples fit closely and leave no name, time or word of theirs, the model has nothing to add."""
        left = self._left(clause, fit.statements, names)
        is_known = any(singular(word.text) in self.vocabulary.stated for word in left)
        return bool(fit.statements) and not (fit.slips or is_known or owed(clause, left, self.vocabulary, names))

    def _better(self, clause: str, fit: Fit, written: Lines, names: Names) -> Lines:
        """Two readings that agree settle a loose fit. Two that differ, and explain as much, have to be confirmed."""
        if meaning(fit.statements) == meaning(written.statements):
            return written
        lefts = [self._left(clause, each, names) for each in (fit.statements, written.statements)]
        fitted, wrote = ((len(owed(clause, left, self.vocabulary, names)), len(left)) for left in lefts)
        repeats = wrote[1] and all(names.settles(each, ()) for each in written.statements) and not is_retraction(clause)
        if wrote > fitted or repeats or wrote[1] > _MOST_LOOSE + len(written.statements):
            return _lines(clause, fit.statements, is_doubtful=bool(fit.slips))
        if wrote < fitted or not fit.statements:
            return written
        return _lines(clause, written.statements if fit.slips > 1 else fit.statements, is_doubtful=True)

    def mend(self, reading: Reading, findings: Sequence[Finding]) -> Reading:
        """The first change that leaves fewer objections or, with as many, fewer words unexplained."""
        questions = self.objections(reading)
        for index, span, claims in self._changes(reading, questions):
            part, names = reading.parts[index], Names(reading.statements)
            others = [each for each in part.claims if each.spans[0] != span]
            trial = replace(part, claims=tuple(sorted([*others, *claims], key=lambda each: each.spans[0])))
            before, after = (len(self._left_in(reading, each, span, names)) for each in (part, trial))
            if (len(self.objections(changed := reading.with_part(index, trial))), after) < (len(questions), before):
                return changed
        return reading

    def _changes(self, reading: Reading, questions: Sequence[Question]) -> Iterator[tuple[int, Span, list[Claim]]]:
        """Other claims for the doubtful clauses: first what code can try, and then what the model writes again."""
        names, disputed = Names(reading.statements), [name for each in questions for name in each.names]
        doubted = []
        for span, (index, context) in self._contexts.items():
            claims = [each for each in reading.parts[index].claims if each.spans[0] == span]
            left, chance = self._left_in(reading, reading.parts[index], span, names), _least_chance(claims)
            is_disputed = mentioned(" ".join([reading.words(span), *(str(c.statement) for c in claims)]), disputed)
            if (left or chance < _UNSURE) and (is_disputed or (questions and not disputed)):
                doubted.append((-len(left), chance, index, span, context, claims))
        doubted = sorted(doubted, key=lambda each: each[:2])[:_MOST_DOUBTED]
        for left_count, _, index, span, context, claims in doubted if questions else ():
            for claim in claims:
                is_at_odds = contradicts(claim.statement, reading.statements)
                for other in twins(claim.statement, context.forms, self.folder) if is_at_odds else ():
                    trial = [replace(claim, statement=other, chance=0) if each is claim else each for each in claims]
                    left = self._left_in(reading, Part("", claims=tuple(trial)), span, names)
                    if other.form.is_goal != claim.statement.form.is_goal and len(left) <= -left_count:
                        yield index, span, trial
                if claim.chance < _UNSURE or -left_count > 2:
                    yield index, span, [each for each in claims if each is not claim]
        for _, _, index, span, context, claims in doubted:
            weakest = [each.statement.form for each in claims if each.chance == _least_chance(claims) < _UNSURE]
            if not self.rereads or not (weakest or self.thinks):
                continue
            self.rereads -= 1
            self.progress("Reading a doubtful clause again")
            forms = [form for form in context.forms if form not in weakest]
            clause = spell_out(reading.words(span), self.vocabulary.has_times)
            lines = self.writer.write(clause, replace(context, forms=forms, names=names, thinks=self.thinks))
            if lines.statements:
                yield index, span, self._claims(reading, reading.parts[index], span, lines.statements, lines.chances)

    def _by_code(self, clause: str, shapes: Sequence[Shape], names: Names) -> list[Statement] | None:
        """A map's row, a clause like one before, and a remark that states nothing need no model."""
        row = next((form for form in self.vocabulary.forms if self.folder.roles.get(form.name) == "row"), None)
        if row and len(row.slots) == 1 and (cells := as_row(clause)):
            return [Statement.plain(row, {row.slots[0].name: tuple(cells)})]
        if copied := next(filter(None, (shape.read(clause, names) for shape in shapes)), None):
            return copied
        is_remark = not self._left(clause, [], Names()) and not self._left(clause, [], names)
        return [] if is_remark or len(clause) > _MAX_CLAUSE_CHARACTERS else None

    def _claims(
        self, reading: Reading, part: Part, span: Span, statements: Sequence[Statement], chances: Sequence[float]
    ) -> list[Claim]:
        assert part.span
        dated = list(statements)
        if part.heading and self.vocabulary.has_times:
            # A statement with a role speaks of the whole schedule, wherever it stands.
            dated = on_day_of(reading.words(part.heading), statements, list(self.folder.roles))
        takes_back = is_retraction(reading.words((part.span[0], span[1])))
        return [
            Claim(
                replace(each, is_correction=takes_back and bool(each.form.settles)),
                (span, part.heading) if part.heading and each != undated else (span,),
                chance,
            )
            for each, undated, chance in zip(dated, statements, chances or [1.0] * len(dated), strict=True)
        ]

    def _left(self, clause: str, statements: Sequence[Statement], names: Names) -> list[Word]:
        return unexplained(clause, statements, self.vocabulary, names)

    def _left_in(self, reading: Reading, part: Part, span: Span, names: Names) -> list[Word]:
        statements = [each.statement for each in part.claims if each.spans[0] == span]
        return self._left(spell_out(reading.words(span), self.vocabulary.has_times), statements, names)


def _lines(clause: str, statements: list[Statement], *, is_doubtful: bool) -> Lines:
    return Lines(Passage(clause, statements), statements, [0.0 if is_doubtful else 1.0] * len(statements))


def _least_chance(claims: Sequence[Claim]) -> float:
    return min((each.chance for each in claims), default=1.0)


def _trimmed(shown: list[Passage]) -> list[Passage]:
    if len(write_readback(shown).encode()) <= _MAX_SHOWN_BYTES:
        return shown
    sizes = [len(write_readback([each]).encode()) for each in shown]
    start, size = len(shown), 0
    while start and (size := size + sizes[start - 1]) <= _MAX_SHOWN_BYTES // 2:
        start -= 1
    return shown[start:]
