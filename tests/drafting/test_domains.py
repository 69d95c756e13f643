"""`llmp domains new --describe`, with the prompt's own example as the scripted draft."""

import json

import pytest

import llmp
from llmp.cli.main import main
from llmp.prompts import prompt
from tests.llm.conftest import serve  # noqa: F401
from tests.scripted import ScriptedModel

TEXT = prompt("drafting")
FERRY = json.JSONDecoder().raw_decode(TEXT, TEXT.index('{"summary"'))[0]
TASK = """now: the ferry is at Hull. now: bus is at Hull. goal: bus is at Deal
the crossing between Hull and Deal costs 2.75
the crossing between Hull and Rye costs 1.2. the crossing between Rye and Deal costs 1.5"""


def scripted(*changes):
    return ScriptedModel(*(json.dumps(FERRY | each) for each in changes), takes_grammar=False)


def test_the_command_writes_a_folder_that_plans_with_decimals_and_tells_what_it_does(tmp_path, serve, capsys):  # noqa: F811
    url = serve(lambda call: (200, {"data": [{"id": "m"}], "choices": [{"message": {"content": json.dumps(FERRY)}}]}))
    command = ["domains", "new", str(tmp_path / "ferry"), "--describe", "A ferry takes cars.", "--base-url", url]
    assert main(command) == 6
    told = capsys.readouterr().out
    assert "Sail from FROM to TO\n  For any port FROM, port TO\n  Needs:\n    - the ferry is at FROM\n" in told
    assert "no longer: the ferry is at FROM\n    - the plan's cost goes up by the fare from FROM to TO" in told
    result = llmp.plan(TASK, tmp_path / "ferry")
    assert (result.cost, len(result.steps)) == (2.7, 4)
    assert main([*command, "--yes"]) == 2 and "exists already" in capsys.readouterr().err


def test_faults_and_corrections_go_back_and_only_approval_writes(tmp_path):
    stuck = {"rules": FERRY["rules"].replace("init(ferry_empty).", "")}
    model, answers = scripted(stuck, {}, {"summary": "Corrected"}), ["It takes lorries too", False]
    draft = llmp.draft_domain(tmp_path / "ferry", "A ferry.", model=model, approve=lambda draft: answers.pop(0))
    asked = [request.messages[-1].text for request in model.requests]
    assert "it has no plan" in asked[1] and "llmp-" not in asked[1] and "It takes lorries too" in asked[2]
    assert draft.status == "needs_input" and draft.explanation.startswith("Corrected") and not any(tmp_path.iterdir())


def test_a_draft_that_never_checks_is_not_written(tmp_path):
    drafts = [
        {"pddl": FERRY["pddl"].replace("(aboard ?car) (not", "(abord ?car) (not")},
        {"rules": '#script (python)\nprint("ran")\n#end.'},
        {"forms": FERRY["forms"] * 2},
        {"rules": "init(at(C,P)) :- car_end(C,_), ferry(P)).", "facts": []},
    ]
    model = scripted(*drafts)
    draft = llmp.draft_domain(tmp_path / "ferry", "A ferry.", model=model)
    assert draft.status == "invalid" and not model.replies and not any(tmp_path.iterdir())
    for request, words in zip(model.requests[1:], ("did you mean 'aboard'", "#script", "not valid TOML"), strict=True):
        assert words in request.messages[-1].text.partition("The checks found:")[2]


def test_a_goal_on_a_number_works_as_the_prompt_advises(tmp_path):
    pddl = """(define (domain jar) (:requirements :adl :numeric-fluents :derived-predicates) (:types jar)
      (:predicates (right ?jar - jar)) (:functions (level ?jar - jar) (wanted ?jar - jar))
      (:derived (right ?jar - jar) (= (level ?jar) (wanted ?jar)))
      (:action pour :parameters (?jar - jar) :precondition (< (level ?jar) 3) :effect (increase (level ?jar) 0.5)))"""
    jar = {
        "pddl": pddl,
        "forms": [{"name": "wish", "say": ["goal: {jar} holds {n:decimal}"], "goal": "(right ?jar)"}],
        "rules": "value(wanted(J),N) :- wish(J,N).\nvalue(level(J),0) :- is(J,jar).",
        "actions": [{"name": "pour", "wording": "Pour into {jar}"}],
        "facts": [{"name": name, "wording": f"the {name} of {{jar}}"} for name in ("right", "level", "wanted")],
        "examples": [[{"sentence": f"Put {n} in A.", "statements": [f"goal: A holds {n}"]}] for n in (1, 1.5)],
    }
    draft = llmp.draft_domain(tmp_path / "jar", "Jars.", model=scripted(jar))
    assert draft.ok and "when the level of JAR equals the wanted of JAR" in draft.explanation
    assert len(llmp.plan("goal: B holds 2.5", draft.path).steps) == 5


def test_a_small_model_is_not_asked(tmp_path):
    with pytest.raises(llmp.UnavailableError, match="needs a strong model"):
        llmp.draft_domain(tmp_path / "ferry", "A ferry.", model=ScriptedModel())


@pytest.mark.parametrize("is_bare", [True, False])
def test_generated_forms_take_decimal_numbers(tmp_path, is_bare):
    file = tmp_path / "tank.pddl"
    file.write_text("""(define (domain tank) (:requirements :numeric-fluents) (:predicates (full))
      (:functions (level) (rate)) (:action seal :precondition (> (level) (rate)) :effect (full)))""")
    task = "start: level() = -1.25. start: rate() = 1,000. goal: full()"
    if not is_bare:
        assert main(["domains", "new", str(tmp_path / "tank"), "--from", str(file)]) == 0
        task, file = "now: level = -1.25. now: rate = 1,000. goal: full", tmp_path / "tank"
    problem = llmp.translate(task, file).problem_pddl
    assert "(= (level) -1.25)" in problem and "(= (rate) 1000)" in problem
