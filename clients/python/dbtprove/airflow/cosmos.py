"""Makes the tasks that Cosmos renders skip the tests that are proved."""

import json
import os
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from airflow.sdk import DAG, Context, TaskGroup
from cosmos.operators.base import AbstractDbtBase
from cosmos.operators.local import AbstractDbtLocalBase

from .. import Server, Skipping, environ
from ..arguments import Words
from . import receipts
from .hooks import DbtproveHook


def skip_proved_tests(
    tasks: DAG | TaskGroup,
    *,
    dbtprove_conn_id: str | None = None,
    assume: Words = (),
    no_assume: Words = (),
    catalog: str | os.PathLike[str] | None = None,
    verify: bool = False,
    max_age: timedelta = timedelta(hours=6),
) -> None:
    """Call this on a DbtDag or DbtTaskGroup, or on a DAG once it holds its Cosmos tasks.

    Each task counts what those above it built and passed, in this run of the DAG and within max_age.
    """
    skipping = Skipping(None, assume, no_assume, catalog, verify)
    group = tasks.task_group if isinstance(tasks, DAG) else tasks
    operators = [task for task in group.iter_tasks() if isinstance(task, AbstractDbtBase)]
    if not operators:
        raise ValueError("there are no Cosmos tasks here yet, so call skip_proved_tests after making them")
    for operator in operators:
        step = Step(skipping, dbtprove_conn_id, max_age)
        # Tasks share these lists, so each gets new ones.
        operator.interceptors = [*others(operator.interceptors), step.before]
        if isinstance(operator, AbstractDbtLocalBase):
            callbacks = operator.callback if isinstance(operator.callback, list) else [operator.callback]
            operator.callback = [step.after, *others(callbacks)]


def others(hooks: list[Any]) -> list[Any]:
    return [hook for hook in hooks if hook and not isinstance(getattr(hook, "__self__", None), Step)]


class Step:
    """What is done around one task's dbt. Whatever goes wrong is a warning, and every test runs."""

    def __init__(self, skipping: Skipping, conn_id: str | None, max_age: timedelta) -> None:
        self.skipping, self.conn_id, self.max_age = skipping, conn_id, max_age
        self.circumstances: receipts.Circumstances | None = None
        self.cleanup: ExitStack | None = None

    def before(self, context: Context, operator: Any) -> None:
        local = isinstance(operator, AbstractDbtLocalBase)
        try:
            self.circumstances = receipts.Circumstances.of(context["ti"], operator) if local else None
            if receipts.runs_tests(operator):
                skipping = replace(self.skipping, server=DbtproveHook(self.conn_id).server())
                added = self.on_worker(skipping, context, operator) if local else in_container(skipping)
                operator.env = {**(operator.env or {}), **added}
        except Exception as error:
            operator.log.warning("dbtprove: every test will run: %s", error)

    def on_worker(self, skipping: Skipping, context: Context, operator: Any) -> dict[str, str]:
        # Airflow stores a task's env, and one variable holds only 128 KiB, so files hold the rest.
        self.cleanup = ExitStack()
        scratch = self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="dbtprove-"))
        opening, token = Path(scratch, "opening.json"), Path(scratch, "token")
        if (server := skipping.server) and server.token and not server.token_file:
            token.write_text(server.token, encoding="utf-8")
            server = replace(server, token_file=str(token))
        skipping = replace(skipping, server=server and replace(server, token=None))

        files = []
        if self.circumstances:
            files = receipts.collect(context["ti"], operator, self.circumstances, self.max_age)
        else:
            operator.log.info("dbtprove: another run of this DAG is active, so earlier tasks do not count")
        opening.write_text(json.dumps({"run": {"sameJob": True, "results": [{"content": f} for f in files]}}))
        pythonpath = str(operator.get_env(context).get("PYTHONPATH", ""))
        variables = skipping.environment(pythonpath) | {"DBTPROVE_OPENING": str(opening)}
        # Cosmos leaves a task's env in the process, which under dag.test() goes on to other tasks.
        self.cleanup.enter_context(environ.restored(variables))
        return variables

    def after(self, project_dir: str, context: Context, **_: Any) -> None:
        """Cosmos calls this once dbt has ended, well or not."""
        if self.cleanup:
            self.cleanup.close()
        operator: Any = context["task"]
        path = Path(project_dir, "target", "run_results.json")
        try:
            if self.circumstances and receipts.wanted(operator):
                receipts.leave(context["ti"], self.circumstances, json.loads(path.read_bytes()))
        except Exception as error:
            operator.log.warning("dbtprove: later tasks cannot count on this one: %s", error)


def in_container(skipping: Skipping) -> dict[str, str]:
    """The image has its own dbtprove and credentials: a token here would show in the container's spec."""
    settings = replace(skipping, server=skipping.server and Server(skipping.server.address)).settings()
    return {name: value for name, value in settings.items() if value} | {"DBTPROVE_SKIP": "1"}
