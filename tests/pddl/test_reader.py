import random
import time
from dataclasses import replace
from fractions import Fraction

import pytest

from llmp.errors import InputError
from llmp.files import decode
from llmp.pddl import model as m
from llmp.pddl import syntax
from llmp.pddl.reader import read_domain, read_problem
from llmp.pddl.tokens import Faults
from llmp.pddl.validator import validate
from llmp.pddl.writer import write_domain, write_number, write_problem

DOMAIN = """\
(define (domain library)
  (:requirements :adl :numeric-fluents)
  (:types book shelf - thing reader)
  (:constants desk - shelf)
  (:predicates (stands-on ?b - book ?s - shelf) (has ?r - reader ?b - book) (open))
  (:functions (loans ?r - reader) - number)
  (:action borrow
    :parameters (?r - reader ?b - book ?s - shelf)
    :precondition (and (open)
                       (not (has ?r ?b))
                       (stands-on ?b ?s))
    :effect (and (not (stands-on ?b ?s))
                 (has ?r ?b)
                 (increase (loans ?r) 1)))
  (:action unlock
    :parameters ()
    :effect (open)))
"""
PROBLEM = """\
(define (problem monday)
  (:domain library)
  (:objects atlas novel - book top - shelf pupil - reader)
  (:init
    (stands-on atlas top)
    (stands-on novel desk)
    (= (loans pupil) 0))
  (:goal (and
    (has pupil atlas)
    (has pupil novel)
    (open))))
"""
LIBRARY = read_domain(DOMAIN)[0]
MONDAY = read_problem(PROBLEM, LIBRARY)[0]


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    return text


def summary(issues):
    return [(issue.code, issue.line) for issue in issues]


def test_clean_files_have_no_issues_and_know_their_places():
    assert read_domain(DOMAIN)[1] == read_problem(PROBLEM, LIBRARY)[1] == []
    assert MONDAY.facts == {("stands-on", "atlas", "top"), ("stands-on", "novel", "desk")}
    assert MONDAY.places["object", "novel"] == (3, 19)
    assert MONDAY.places["init", "stands-on", "novel", "desk"] == (6, 5)
    assert MONDAY.places["goal", "open"] == (11, 5)


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ("(:domain library)", "(:domain books)", "wrong-domain", 2, "'library'"),
        ("- book", "- books", "undeclared-type", 3, "did you mean 'book'"),
        ("(stands-on atlas", "(stands_on atlas", "undeclared-predicate", 5, "did you mean 'stands-on'"),
        ("(stands-on atlas top)", "(lent atlas)", "undeclared-predicate", 5, "are stands-on, has, open"),
        ("(stands-on atlas top)", "(book atlas)", "undeclared-predicate", 5, "it is a type"),
        ("atlas top)", "atlas low)", "undeclared-object", 5, "'low - shelf'"),
        ("atlas top)", "atlas)", "arity", 5, "takes 2 arguments"),
        ("atlas top)", "top atlas)", "swapped-arguments", 5, "did you mean (stands-on atlas top)"),
        ("atlas top)", "atlas pupil)", "type", 5, "must have type shelf"),
        ("atlas top)", "?b top)", "undeclared-variable", 5, "'?b'"),
        ("novel desk)", "novel desk) (not (stands-on atlas top))", "contradiction", 6, "line 5"),
        ("pupil) 0)", "pupil) 0) (= (loans pupil) 2)", "contradiction", 7, "is 2 here, but 0"),
        ("pupil) 0)", "pupil) 0) (= (total-cost) 0)", "undeclared-function", 7, "total-cost"),
        ("pupil) 0)", "pupil) many)", "syntax", 7, "a number"),
        ("(open)", "(open) (not (open))", "contradiction", 11, "(open)"),
        ("top - shelf", "top - shelf desk - book", "duplicate", 3, "constant of the domain"),
        ("(:init", "(:inti", "syntax", 4, "did you mean ':init'"),
        ("(:init", "(init", "syntax", 4, "did you mean ':init'"),
        ("(:goal (and", "(:goal (adn", "syntax", 8, "did you mean 'and'"),
        ("atlas novel", "atlas, novel", "bad-name", 3, "'atlas,'"),
        ("atlas top)", "atlas top) # (up high", "syntax", 5, "starts with ';'"),
        ("pupil) 0)", "pupil) 0) (at 5 (= (loans pupil) 1))", "unsupported", 7, "timed initial fluents"),
    ],
)
def test_one_fault_in_a_problem_gives_one_error(old, new, code, line, words):
    _, issues = read_problem(edited(PROBLEM, old, new), LIBRARY, "p.pddl")
    assert summary(issues) == [(code, line)]
    assert words in issues[0].message
    assert (issues[0].severity, issues[0].file) == ("error", "p.pddl")


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "words"),
    [
        ("(has ?r ?b))\n", "(has ?r ?book))\n", "undeclared-variable", 10, "'?book'"),
        ("(has ?r ?b))\n", "(has r ?b))\n", "undeclared-object", 10, "did you mean '?r'"),
        ("(has ?r ?b))\n", "(has ?b ?r))\n", "swapped-arguments", 10, "(has ?r ?b)"),
        (":precondition", ":preconditions", "syntax", 9, "did you mean ':precondition'"),
        (":effect (open)", "(:effect (open))", "bracket", 17, "no bracket goes around"),
        (":effect (open)", ":effect (or (open))", "syntax", 17, "'or'"),
        (":parameters ()", ":parameters (?x ?x)", "duplicate", 16, "'?x'"),
        ("unlock", "borrow", "duplicate", 15, "line 7"),
        ("thing reader", "thing thing - book reader", "type-cycle", 3, "'thing'"),
        ("(:action unlock", "(:derived (open) (and)) (:action unlock", "derived", 17, "no effect may change"),
        ("- number", "- number (owner) - reader", "unsupported", 6, "object fluents"),
        (":effect (open)", ":effect (oneof (open) (and))", "unsupported", 17, "oneof"),
        ("(:action unlock", "(:process unlock", "unsupported", 15, "processes"),
    ],
)
def test_one_fault_in_a_domain_gives_one_error(old, new, code, line, words):
    _, issues = read_domain(edited(DOMAIN, old, new))
    assert summary(issues) == [(code, line)]
    assert words in issues[0].message


def test_a_rule_may_not_rest_on_its_own_negation():
    text = "(define (domain d) (:predicates (p) (q)) (:derived (p) (not (q))) (:derived (q) (p)))"
    assert summary(read_domain(text)[1]) == [("derived", 1)]


def test_all_faults_come_in_one_pass():
    text = edited(
        PROBLEM,
        *("library", "libary"),
        *("atlas top)", "atlas top"),
        *("novel desk", "desk novel"),
        *("(has pupil atlas)", "(has pupil atlas))"),
        *("pupil novel", "pupil comic"),
        *("(open)", "(open top)"),
    )
    assert summary(read_problem(text, LIBRARY)[1]) == [
        ("wrong-domain", 2),
        ("bracket", 5),
        ("swapped-arguments", 6),
        ("bracket", 9),
        ("undeclared-object", 10),
        ("arity", 11),
    ]


@pytest.mark.parametrize("slip", ["drop (", "drop )", "double (", "double )"])
def test_every_single_bracket_slip_is_one_error_near_its_place_and_is_mended(slip):
    action, bracket = slip.split()
    for text, read, clean in ((DOMAIN, read_domain, LIBRARY), (PROBLEM, lambda t: read_problem(t, LIBRARY), MONDAY)):
        for at in (at for at, mark in enumerate(text) if mark == bracket):
            broken = text[:at] + (" " if action == "drop" else bracket * 2) + text[at + 1 :]
            value, issues = read(broken)
            assert [issue.code for issue in issues] == ["bracket"], broken
            assert abs(issues[0].line - text.count("\n", 0, at) - 1) <= 1, broken
            assert value == clean, broken


def test_a_problem_is_not_blamed_for_its_domain():
    domain, issues = read_domain(edited(DOMAIN, " (open))\n", ")\n", "thing reader", "thing"))
    assert {issue.code for issue in issues} == {"undeclared-predicate", "undeclared-type"}
    assert summary(read_problem(edited(PROBLEM, "atlas top)", "atlas)"), domain)[1]) == [("arity", 5)]
    assert summary(read_problem(edited(PROBLEM, "atlas top)", "atlas top"), None)[1]) == [("bracket", 5)]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"Sure (see (define (problem monday) ...) below):\n```pddl\n{PROBLEM}```\n1) The (:init) is", "code-fence"),
        (f"Here you go :)\n{PROBLEM}\nThe (:goal ...) section lists the loans.", "chatter"),
        (DOMAIN + PROBLEM, "chatter"),
        (PROBLEM.replace("-", "–").replace(" ", "\u00a0").replace("atlas", "“atlas”"), "typographic-mark"),
        (PROBLEM.replace("(", "（").replace(")", "）"), "typographic-mark"),
        (edited(PROBLEM, "top - shelf", "top desk - shelf"), "duplicate"),
    ],
)
def test_harmless_oddities_are_warnings(text, code):
    problem, issues = read_problem(text, LIBRARY)
    assert problem == MONDAY
    assert {(issue.severity, issue.code) for issue in issues} == {("warning", code)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_way_a_file_is_saved_changes_nothing(encoding):
    text = ("; café (\n" + PROBLEM.upper().replace("- BOOK", "-BOOK")).replace("\n", "\r\n")
    assert read_problem(decode(text.encode(encoding), "p"), LIBRARY) == (MONDAY, [])


@pytest.mark.parametrize(
    ("text", "code"), [("", "syntax"), ("; nothing", "syntax"), ("Fetch the atlas.", "syntax"), (DOMAIN, "wrong-file")]
)
def test_text_that_is_no_problem(text, code):
    problem, issues = read_problem(text, LIBRARY)
    assert problem is None
    assert summary(issues) == [(code, 1)]


def test_two_problems_in_one_file_are_an_error():
    assert summary(read_problem(PROBLEM * 2, LIBRARY)[1]) == [("duplicate", 12)]


def test_sections_without_a_define_are_still_checked():
    text = edited(PROBLEM, "(define (problem monday)", "", "atlas top)", "atlas)")
    assert summary(read_problem(text, LIBRARY)[1]) == [("syntax", 2), ("arity", 5)]


@pytest.mark.parametrize(
    ("old", "make", "words"),
    [
        ("(open)", lambda: "(not " * 200 + "(open)" + ")" * 200, "nest deeper"),
        ("(open)", lambda: "(" * 5_000_000, "nest deeper"),
        ("atlas", lambda: " ".join(f"b{n}" for n in range(100_001)), "more objects"),
        ("(:init", lambda: "(:init" + "(open)" * 1_001_000, "more facts"),
        ("(open)", lambda: " " * 50_000_001, "50 MB"),
    ],
)
def test_input_past_a_limit_is_refused_quickly(old, make, words):
    text = edited(PROBLEM, old, make())
    started = time.process_time()
    with pytest.raises(InputError, match=f"p.pddl.*{words}"):
        read_problem(text, LIBRARY, "p.pddl")
    assert time.process_time() - started < 5


@pytest.mark.parametrize(
    "wrap", ["(not (not {}))", "(imply (imply {} (open)) (open))", "(forall (?s - reader) (exists (?s - reader) {}))"]
)
def test_the_deepest_nesting_allowed_works_throughout(wrap):
    goal = "(open)"
    for _ in range(97):
        goal = wrap.format(goal)
    text = PROBLEM[: PROBLEM.index("(:goal")] + f"(:goal (forall (?r - reader) {goal})))"
    problem, issues = read_problem(text, LIBRARY)
    assert issues == []
    assert not validate(LIBRARY, problem, []).valid
    assert validate(LIBRARY, problem, [m.PlanStep("unlock")]).valid
    assert write_problem(read_problem(write_problem(problem), LIBRARY)[0]) == write_problem(problem)


def test_the_writer_declares_what_is_used_and_keeps_the_meaning():
    again, issues = read_domain(write_domain(LIBRARY))
    assert again.requirements == (":strips", ":negative-preconditions", ":numeric-fluents", ":typing")
    assert (replace(again, requirements=LIBRARY.requirements), issues) == (LIBRARY, [])


@pytest.mark.parametrize("text", ["0", "-3", "0.125", "0.0000001", "1000000000000000000000000.000000000000000000001"])
def test_numbers_are_written_exactly(text):
    assert write_number(Fraction(text)) == text


def test_the_short_cut_for_tidy_problems_changes_no_result(monkeypatch):
    rng, texts = random.Random(5), []
    pieces = [
        "(",
        ")",
        "\n",
        " ",
        "-",
        "?",
        ":",
        ";",
        ".",
        "define",
        "domain",
        ":init",
        "(:goal",
        "It is so.\n",
        "A",
        "-1",
    ]
    for _ in range(600):
        text = PROBLEM
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice([*pieces, ""]) + text[at + rng.randrange(2) :]
        texts.append(text)
    assert 100 < sum(bool(syntax.clean_tree(text, Faults(None))) for text in texts) < 500

    def readings():
        return [(p, p and p.places, issues) for p, issues in (read_problem(text, LIBRARY) for text in texts)]

    quick = readings()
    monkeypatch.setattr(syntax, "clean_tree", lambda text, faults: None)
    assert quick == readings()
