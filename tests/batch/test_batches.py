"""`llmp batch`, on real planners and real processes."""

import json
import os
import shutil
import socket
import threading
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import llmp
from benchmarks import batch as measured
from llmp.batch import format_one
from llmp.batch.results_file import encode, open_results
from llmp.batch.scoring import judge
from llmp.batch.sharing import SharedModel
from llmp.batch.tasks import read_tasks
from llmp.batch.workers import LocalWorkers, WorkerDiedError
from llmp.cli.main import main
from llmp.pddl_files import open_problem
from tests.solving.tasks import ROADS

PROBLEMS = Path(__file__).parents[2] / "problems"
SWAP = "now: Zoë is on b. goal: b is on Zoë"
DONE = "now: a is on b. goal: a is on b"


@pytest.fixture
def batch(capsys):
    def run(*arguments):
        code = main(["batch", *map(str, arguments), "--json", "--workers", "1"])
        return code, json.loads(capsys.readouterr().out)

    return run


def jsonl(path, *entries):
    path.write_text("".join(f"{e if isinstance(e, str) else json.dumps(e)}\n" for e in entries), encoding="utf-8")
    return path


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_each_task_gets_a_line_and_a_verdict_whatever_the_others_do(batch, tmp_path):
    shutil.copy(PROBLEMS / "delivery/mug.pddl", tmp_path)
    source = jsonl(
        tmp_path / "tasks.jsonl",
        {"id": "right", "task": SWAP, "reference": "now: zoë is on B. goal: B is on zoë"},
        '{"id": "cut", "task": ',
        {"id": "wrong", "task": DONE, "reference": "now: a is on b. goal: b is on a"},
        {"id": "declined", "task": "now: a is on b", "domain": "blocks", "reference": SWAP},
        {"id": "right", "task": DONE},
        {"id": "typo", "task": DONE, "refrence": SWAP},
        {"id": "bad reference", "task": DONE, "reference": "(define (problem p) (:domain blocks) (:goal (up a)))"},
        {"id": "file", "problem": "mug.pddl"},
        {"id": "invalid", "problem": "(define (problem p) (:domain blocks) (:goal (up a)))"},
    )
    code, summary = batch(source)
    assert (code, +Counter(summary["verdicts"])) == (0, {"right": 1, "wrong": 1, "declined": 1})
    assert {line["id"]: (line["status"], line["verdict"]) for line in summary["results"]} == {
        "right": ("solved", "right"),
        "line 2": ("error", None),
        "wrong": ("solved", "wrong"),
        "declined": ("needs_input", "declined"),
        "line 5": ("error", None),
        "typo": ("error", None),
        "bad reference": ("error", None),
        "file": ("solved", None),
        "invalid": ("invalid", None),
    }
    compared = {line["id"]: line["same_task"] for line in summary["results"] if line["same_task"] is not None}
    assert compared == {"right": True, "wrong": False}


def test_a_folder_pairs_tasks_with_references(tmp_path):
    folder = tmp_path / "mes tâches" / "a b"
    folder.mkdir(parents=True)
    for name in ("domain.pddl", "p1.TXT", "p1.pddl", "p2.PDDL", "p3.txt", "p3.statements", "README.txt", "._p1.txt"):
        (folder / name).write_text(name)
    tasks = list(read_tasks(folder.parent))
    assert [(task.id, task.kind, task.reference and task.reference.content) for task in tasks] == [
        ("a b/p1.TXT", "task", "p1.pddl"),
        ("a b/p2.PDDL", "problem", None),
        ("a b/p3.txt", "task", "p3.statements"),
    ]
    assert {task.domain for task in tasks} == {str(folder / "domain.pddl")}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace('"', "”").replace("{”", "{“").replace(" ”", " “").encode(),
        lambda text: f"\n \n{text}".replace("}\n", "}\n\n").replace('"task"', '"Task"').rstrip().encode(),
    ],
    ids=["bom and crlf", "cr", "utf-16", "utf-16 without a mark", "windows-1252", "smart quotes", "blank lines"],
)
def test_jsonl_as_people_save_it(tmp_path, save):
    path = tmp_path / "tasks.jsonl"
    path.write_bytes(save(f'{{"id": 1, "task": "{SWAP}"}}\n{{"id": "é", "task": "{DONE}"}}\n'))
    assert [(task.id, task.text.content) for task in read_tasks(path)] == [("1", SWAP), ("é", DONE)]


def test_a_resumed_batch_redoes_only_what_changed_or_failed(batch, tmp_path):
    output, source = tmp_path / "out.jsonl", tmp_path / "tasks.jsonl"
    stays, fails = {"id": "stays", "task": DONE}, {"id": "fails", "task": DONE, "domain": "no-such"}
    batch(jsonl(source, stays, fails, {"id": "changes", "task": DONE}, {"id": "gone", "task": DONE}), "-o", output)
    _, summary = batch(jsonl(source, stays, fails, {"id": "changes", "task": "now: a is on b"}), "-o", output)
    assert (summary["resumed"], summary["statuses"]) == (1, {"solved": 1, "error": 1, "needs_input": 1})
    assert sorted(line["id"] for line in lines(output)) == ["changes", "fails", "gone", "stays"]

    before = output.read_bytes(), source.read_bytes()
    for arguments, words in [(["-o", output, "--fast"], 'quality = "default"'), (["-o", source], "is not a result")]:
        code, refusal = batch(source, *arguments)
        assert code == 2 and words in refusal["issues"][0]["message"]
    assert (output.read_bytes(), source.read_bytes()) == before


@given(ids=st.lists(st.text('é字7"', max_size=40), max_size=4), cut=st.floats(0, 1))
def test_a_file_that_is_cut_anywhere_keeps_just_its_whole_lines(tmp_path_factory, ids, cut):
    path = tmp_path_factory.mktemp("cut") / "out.jsonl"
    written = [
        {"format": 1, "id": f"字典{each}", "status": "solved", "fingerprint": "", "settings": {}} for each in ids
    ]
    data = b"".join(map(encode, written))
    path.write_bytes(left := data[: round(len(data) * cut)])
    with open_results(path, {}, lambda line: line) as add:
        add({"id": "new"})
    whole = left.count(b"\n") + left.endswith(b"}}")
    assert lines(path) == [*written[:whole], {"id": "new"}]


def test_a_name_with_a_decomposed_accent_resumes(batch, tmp_path):
    (tmp_path / "zoe\u0308.txt").write_text("now: a is on b")
    counts = [batch(tmp_path, "--domain", "blocks", "-o", tmp_path / "out.jsonl")[1]["resumed"] for _ in range(2)]
    assert (counts, len(lines(tmp_path / "out.jsonl"))) == ([0, 1], 1)


def test_two_batches_cannot_share_a_file(batch, tmp_path):
    with open_results(tmp_path / "out.jsonl", {}, lambda line: line):
        code, refusal = batch(jsonl(tmp_path / "tasks.jsonl", {"task": DONE}), "-o", tmp_path / "out.jsonl")
    assert code == 2 and "another batch" in refusal["issues"][0]["message"]


def test_a_missing_model_fails_only_the_prose(batch, tmp_path, monkeypatch):
    def refuse(self, request):
        raise llmp.UnavailableError("The engine stopped.")

    monkeypatch.setattr("llmp.llm.embedded.EmbeddedModel.complete", refuse)
    source = jsonl(tmp_path / "tasks.jsonl", {"task": "Please swap the two blocks."}, {"task": DONE})
    code, summary = batch(source, "--domain", "blocks")
    assert (code, summary["statuses"]) == (7, {"solved": 1, "unavailable": 1})


def test_a_schedule_and_an_unsolvable_are_judged_too():
    reference = open_problem("jobshop", PROBLEMS / "jobshop/samples.pddl").scene
    text = (PROBLEMS / "jobshop/samples.statements").read_text()
    assert judge(reference, llmp.plan(text, "jobshop")) == "right"
    assert judge(reference, llmp.plan(text.replace("for 25", "for 20"), "jobshop")) == "wrong"
    impossible = llmp.plan(text.replace("half an hour", "5 minutes"), "jobshop")
    assert (judge(reference, impossible), judge(impossible.scene, impossible)) == ("wrong", "right")


def test_tasks_take_turns_with_a_model_that_reads_by_sentence():
    asked = []
    model = SharedModel(SimpleNamespace(takes_grammar=True, complete=asked.append))
    ask = model.complete

    ask(1)
    other = threading.Thread(target=ask, args=(3,))
    other.start()
    other.join(0.05)
    ask(2)
    model.release()
    other.join()
    assert asked == [1, 2, 3]


def test_a_task_that_kills_its_worker_stops_no_other():
    workers = LocalWorkers(1)
    try:
        with pytest.raises(WorkerDiedError):
            workers.call(partial(os._exit, 1))
        assert workers.call(os.getpid) != os.getpid()
    finally:
        workers.close()


@pytest.mark.parametrize("trial", [measured.killed_and_resumed, measured.on_dask_with_a_kill])
def test_a_kill_loses_and_repeats_nothing(tmp_path, trial):
    output = tmp_path / "out.jsonl"
    remark = trial(measured.write_problems(tmp_path / "problems.jsonl", 16), output, 3)
    assert int(remark.split()[-1]) < 16
    assert measured.audit(output, 16) == "16 solved and proven best, 0 missing, 0 repeated"


def test_a_scheduler_that_does_not_answer_is_unavailable(batch, tmp_path, monkeypatch):
    monkeypatch.setattr("llmp.batch.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        code, refusal = batch(jsonl(tmp_path / "tasks.jsonl", {"task": DONE}), "--scheduler", address)
    assert code == 7 and address in refusal["issues"][0]["message"]


def test_no_key_reaches_a_worker(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up-secret")
    with closing(LocalWorkers(1)) as workers:
        assert workers.call(partial(os.getenv, "OPENAI_API_KEY")) is None


def test_an_unknown_backend_is_refused_before_any_task(batch, tmp_path):
    source = jsonl(tmp_path / "tasks.jsonl", {"task": DONE})
    code, refusal = batch(source, "--backend", "simk", "-o", tmp_path / "out.jsonl")
    assert code == 2 and "Did you mean symk" in refusal["issues"][0]["message"]
    assert not (tmp_path / "out.jsonl").exists()


@pytest.fixture
def first_format(tmp_path, monkeypatch):
    shutil.copytree(PROBLEMS.parent / "tests/release", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path / "batch")
    return Path("results.jsonl")


def test_results_of_the_first_format_are_kept_whole(batch, first_format):
    before = lines(first_format)
    assert [batch("tasks.jsonl", "-o", first_format)[1]["resumed"] for _ in range(2)] == [5, 5]
    assert [line | {"format": 1, "fingerprint": ""} for line in lines(first_format)] == [
        line | {"fingerprint": ""} for line in before
    ]
    assert {line["format"] for line in lines(first_format)} == {2}


@pytest.mark.parametrize("upgraded", [False, True])
def test_an_edited_domain_is_redone_in_either_format(batch, first_format, upgraded):
    if upgraded:
        batch("tasks.jsonl", "-o", first_format)
    with Path("../domains/ferry/rules.lp").open("a") as rules:
        rules.write('\nquestion("Is the sea calm?").\n')
    assert batch("tasks.jsonl", "-o", first_format)[1]["resumed"] == 4
    assert lines(first_format)[-1]["questions"] == ["Is the sea calm?"]


def test_a_bare_domain_has_the_digest_that_the_first_format_gave_it(tmp_path):
    (tmp_path / "domain.pddl").write_text(ROADS)
    assert format_one.domain_digest(str(tmp_path / "domain.pddl")).startswith("6013574454e49009")


def test_provisional_answers_count_apart():
    swapped, unchanged = llmp.plan(SWAP, "blocks"), llmp.plan("now: Zoë is on b. goal: Zoë is on b", "blocks")
    doubted = [each.held_back(["Is that so?"]) for each in (swapped, unchanged)]
    assert [judge(swapped.scene, each) for each in doubted] == ["right_once_confirmed", "provisional_wrong"]
