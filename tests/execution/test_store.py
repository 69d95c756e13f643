import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import llmp
from tests.execution.support import Robot, raising

FIXTURE = Path(__file__).with_name("format1.sqlite")


def file_of(run_id):
    return Path(os.environ["LLMP_HOME"]) / "runs" / f"{run_id}.sqlite"


def interrupted(**options):
    robot = Robot(after={2: raising(KeyboardInterrupt())}, **options)
    with pytest.raises(KeyboardInterrupt):
        robot.run()
    return robot, file_of(llmp.runs()[0].run_id)


def test_a_run_of_format_1_opens_and_resumes_without_its_domain():
    """The fixture is never made again. It was cut off in step 3, in a domain whose folder no longer exists."""
    file_of("format1").parent.mkdir()
    shutil.copy(FIXTURE, file_of("format1"))
    (listed,) = llmp.runs()
    assert (listed.status, listed.domain, listed.steps_done) == ("interrupted", "errands", 2)
    shown = llmp.runs("format1")
    assert [step.status for step in shown.steps] == ["done", "done", "running", "pending"]
    assert (shown.steps[1].text, shown.steps[1].output) == ("Pick up Zoë's mug in kitchen with robot", 2)
    robot = Robot()
    robot.flat.robot, robot.flat.places = "kitchen", {"Zoë's mug": "hall"}
    run = llmp.resume("format1", robot.tools)
    assert run.ok and robot.flat.places == {"Zoë's mug": "study"} and not robot.flat.misuses


def test_the_log_is_append_only_and_a_newer_format_is_refused():
    robot, path = interrupted()
    with closing(sqlite3.connect(path)) as database:
        for statement in ("DELETE FROM events", "UPDATE events SET text = ''"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"), database:
                database.execute(statement)
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(llmp.InputError, match="format 2 needs a newer llmp"):
        robot.resume()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"not a database" * 500,
        lambda data: data.replace(b'{"output": 1}', b'{"output": 7}'),
    ],
)
def test_a_damaged_store_stops_that_run_alone(damage):
    robot, path = interrupted()
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(llmp.InputError, match="is damaged"):
        robot.resume()
    assert len(robot.calls) == 2 and Robot().run().ok
    assert sorted(each.status for each in llmp.runs()) == ["done", "error"]


def test_a_log_that_has_lost_its_end_is_not_believed():
    robot = Robot()
    path = file_of(robot.run(approve=False).run_id)
    earlier = path.read_bytes()
    robot.resume()
    path.write_bytes(earlier)
    with pytest.raises(llmp.InputError, match=r"it holds \d+ of its \d+ events"):
        robot.resume()


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete an open file")
def test_a_store_that_is_deleted_during_the_run_stops_it():
    robot = Robot(after={1: lambda: file_of(llmp.runs()[0].run_id).unlink()})
    with pytest.raises(llmp.InputError, match="changed it during the run"):
        robot.run()
    assert len(robot.calls) == 1


def test_a_disk_that_takes_no_more_stops_the_run_until_there_is_room():
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    robot = Robot(after={2: lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))})
    try:
        with pytest.raises(llmp.InputError, match=r"cannot be recorded.*llmp resume"):
            robot.run()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(robot.calls) == 2 and robot.resume().ok and len(robot.calls) == 4


def test_a_run_has_one_driver():
    def intrude():
        assert llmp.runs()[0].status == "running"
        with pytest.raises(llmp.InputError, match="driven by another process"):
            robot.resume()

    robot = Robot(after={1: intrude})
    run = robot.run()
    assert run.ok and not run.dropped and robot.resume(run).ok and len(robot.calls) == 4


def test_a_listener_hears_only_what_is_committed_and_can_stop_the_run_cleanly():
    def listen(event):
        assert event in llmp.runs(llmp.runs()[0].run_id).events
        if (event.kind, event.step) == ("started", 2):
            raise KeyboardInterrupt

    robot = Robot(sensor=False)
    with pytest.raises(KeyboardInterrupt):
        robot.run(on_event=listen)
    assert robot.resume().ok and len(robot.calls) == 4


def test_only_an_unknown_step_can_be_settled():
    robot, _ = interrupted(sensor=False)
    for orders, words in (({"redo": [1]}, "Step 1 is done"), ({"ban": [2]}, "is unknown"), ({"done": [9]}, "no step")):
        with pytest.raises(llmp.InputError, match=words):
            robot.resume(**orders)
    assert robot.resume(done=[2]).steps[1].evidence == "user" and len(robot.calls) == 4
    with pytest.raises(llmp.InputError, match="There is no run"):
        llmp.runs("../elsewhere")
