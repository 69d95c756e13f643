import json
from dataclasses import replace

import pytest

import llmp
from llmp.cli.main import main
from llmp.domain.library import open_domain
from llmp.pddl.analysis.domain_faults import domain_faults
from llmp.pddl.model import Delete

LAMPS = """(define (domain lamps) (:types desk floor - lamp room) (:predicates (on ?l - lamp) (off ?l - lamp) {})
  (:action light :parameters (?l - lamp) :precondition (off ?l) :effect (and (on ?l) (not (off ?l))))
  (:action douse :parameters (?l - lamp) :precondition (on ?l) :effect (and (off ?l) (not (on ?l))))
  {})"""


def problem(init="(off a)", objects="a - lamp", goal="(on a)"):
    return f"(define (problem p) (:domain lamps) (:objects {objects}) (:init {init}) (:goal {goal}))"


def codes(result):
    return [issue.code for issue in result.issues]


@pytest.mark.parametrize("name", ["blocks", "logistics"])
def test_each_delete_that_is_left_out_is_missed(name):
    domain = open_domain(name)[0].pddl
    assert domain_faults(domain) == []
    for action in domain.actions.values():
        for gone in (effect for effect in action.effects if isinstance(effect.change, Delete)):
            lacking = replace(action, effects=tuple(effect for effect in action.effects if effect != gone))
            (issue,) = domain_faults(replace(domain, actions={**domain.actions, action.name: lacking}))
            assert (issue.code, issue.line) == ("missing-delete", domain.places["action", action.name][0])
            assert f"(not ({gone.change.atom.predicate}" in issue.message


@pytest.mark.parametrize(
    ("predicates", "needs", "does", "code"),
    [
        ("(ok)", "(and (on ?l) (not (on ?l)))", "(ok)", "never-applies"),
        ("(ok)", "(and (on ?l) (off ?l))", "(ok)", "never-applies"),
        ("(ok)", "(and (on ?l) (off ?m))", "(ok)", None),
        ("", "(on ?l)", "(and)", "changes-nothing"),
        ("", "(on ?l)", "(and (not (on ?l)) (on ?l))", "changes-nothing"),
        ("(ok) (spare)", "(on ?l)", "(ok)", "unused-predicate"),
    ],
)
def test_slips_in_an_action(predicates, needs, does, code):
    action = f"(:action test :parameters (?l ?m - lamp) :precondition {needs} :effect {does})"
    result = llmp.check(LAMPS.format(predicates, action))
    assert (result.status, codes(result)) == ("valid", [code] * bool(code))


def test_a_fact_that_is_kept_up_and_never_asked_about():
    domain = LAMPS.format("(new ?l - lamp)", "(:action wear :parameters (?l - lamp) :effect (not (new ?l)))")
    assert codes(llmp.check(domain, problem())) == ["unused-predicate"]
    assert codes(llmp.check(domain, problem(goal="(not (new a))"))) == []


def test_an_object_may_have_two_types():
    domain = LAMPS.format("", "")
    assert codes(llmp.check(domain, problem(objects="a - desk a - floor"))) == []
    unrelated = llmp.check(domain, problem(objects="a - room a - desk"))
    assert (unrelated.status, codes(unrelated)) == ("valid", ["duplicate"])
    assert len(llmp.solve(domain, problem(objects="a - room a - desk")).steps) == 1


def test_refused_local_variables_cause_no_more_errors():
    action = "(:action swap :parameters () :vars (?l - lamp) :precondition (on ?l) :effect (not (on ?l)))"
    assert codes(llmp.check(LAMPS.format("", action))) == ["unsupported"]


def test_two_supplies_that_end_in_one_place_are_no_alternatives():
    domain = """(define (domain lamps) (:predicates (ore ?p) (clay ?p) (dug ?p))
      (:action mine :parameters (?p) :precondition (ore ?p) :effect (and (dug ?p) (not (ore ?p))))
      (:action dig :parameters (?p) :precondition (clay ?p) :effect (and (dug ?p) (not (clay ?p)))))"""
    assert codes(llmp.check(domain, problem("(ore a) (clay a) (ore b) (clay c)", "a b c", "(dug a)"))) == []


def test_many_files_are_summed_up_by_kind_of_fault(tmp_path, capsys):
    texts = {
        "domain": LAMPS.format("(spare)", ""),
        "good": problem(),
        "slip": problem("(of a) (dim a)"),
        "worse": problem("(of a) (off a a)"),
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.pddl").write_text(text)
    arguments = ["check", str(tmp_path / "domain.pddl"), str(tmp_path), str(tmp_path / "absent.pddl")]
    assert main([*arguments, "--json"]) == 3
    result = json.loads(capsys.readouterr().out)
    assert list(result["files"].values()) == ["valid", "valid", "invalid", "invalid", "invalid"]
    assert [tuple(kind.values()) for kind in result["summary"]] == [
        ("undeclared-predicate", "error", 3, 2),
        ("arity", "error", 1, 1),
        ("bad-input", "error", 1, 1),
        ("unused-predicate", "warning", 1, 1),
    ]
    main(arguments)
    assert "5 files, 3 with errors. 5 errors, 1 warning." in capsys.readouterr().out


def test_each_problem_goes_with_the_domain_before_it():
    other = "(define (domain lamps) (:types lamp) (:predicates (on ?l - lamp)))"
    result = llmp.check(LAMPS.format("", ""), problem(), other, problem())
    assert list(result.files.values()) == ["valid", "valid", "valid", "invalid"]
