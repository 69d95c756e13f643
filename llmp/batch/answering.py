"""Answer and score one task of a batch. Reading happens in this process, and searching on a worker."""

import os
from dataclasses import replace
from functools import partial
from typing import Any

from llmp import pipeline
from llmp.batch.domains import Domains
from llmp.batch.scoring import Verdict, is_same_task, judge
from llmp.batch.sharing import SharedModel
from llmp.batch.tasks import Task
from llmp.batch.workers import Workers, WorkersLostError
from llmp.errors import InputError, LlmpError, UnavailableError
from llmp.pddl_files import solve_text
from llmp.reading.options import ReadOptions
from llmp.results import Result, failure, failure_of
from llmp.solution import SolveOptions
from llmp.solving.protocol import Outcome


class Answerer:
    """Safe to use from several threads. `reading.model` is set aside for `model`."""

    def __init__(
        self, reading: ReadOptions, solving: SolveOptions, model: SharedModel, workers: Workers, domains: Domains
    ) -> None:
        self._reading, self._solving = replace(reading, model=model, ask=None), solving
        self._model, self._workers, self._domains = model, workers, domains
        self._remotely = replace(solving, solver=self._search)

    def answer(self, task: Task) -> tuple[Result, Verdict | None, bool | None]:
        """Whatever goes wrong with a task is its result. A task that got no try has no verdict."""
        try:
            # The reference comes first, so that no time goes into an answer that could not be scored.
            reference = task.reference and self._domains.reference(task.reference, task.reference_domain, task.domain)
            result = self._result(task)
            if task.judge:
                return result, task.judge(result), None
            if not reference:
                return result, None, None
            return result, judge(reference, result, self._remotely), is_same_task(reference, result)
        except WorkersLostError:
            raise
        except (InputError, UnavailableError) as error:
            return failure_of(error), None, None
        except LlmpError as error:
            return failure("worker-died", str(error)), None, None
        except Exception as error:
            if os.environ.get("LLMP_DEBUG"):
                raise
            return failure_of(error), None, None
        finally:
            self._model.release()

    def _result(self, task: Task) -> Result:
        if task.kind == "fault":
            raise InputError(task.text.content)
        if task.kind == "problem":
            domain = self._domains.of_problem(task.text, task.domain)
            return self._workers.call(partial(solve_text, domain, task.text.content, task.text.file, self._solving))
        reading = replace(self._reading, domain=task.domain)
        return pipeline.plan(task.text.content, reading, self._remotely)

    def _search(self, *args: Any, **options: Any) -> Outcome:
        self._model.release()
        return self._workers.call(partial(self._solving.solver, *args, **options))
