"""What a kind of run, such as a workflow, adds to the runner's loop."""

from collections.abc import Collection, Mapping
from typing import Any

from llmp.execution.bindings import Bindings
from llmp.execution.calls import Calls
from llmp.execution.journal import Journal
from llmp.execution.revising import Stop
from llmp.execution.task import Task
from llmp.execution.tools import Tools


class RunHooks:
    """This one adds nothing. One that does changes the run through the journal alone, so that it can be resumed."""

    owns_goal = False
    """If so, the user cannot replace the goal."""

    def origin(self) -> Mapping[str, Any]:
        """More data for a new run's first event."""
        return {}

    def bind(self, task: Task, tools: Tools | None) -> Bindings:
        return Bindings(task, tools)

    def tool_names(self) -> Collection[str]:
        """What may be forbidden, besides the domain's actions."""
        return ()

    def begin(self, journal: Journal, calls: Calls) -> None:
        """Comes before any commit, so an InputError leaves the run as it was."""

    def narrow(self) -> bool:
        """No plan reaches the goal. True if the goal was cut down to what can still be reached."""
        return False

    def extend(self) -> bool:
        """The goal is reached. True if there is now more to do."""
        return False

    def conclude(self, stop: Stop) -> Stop:
        return stop
