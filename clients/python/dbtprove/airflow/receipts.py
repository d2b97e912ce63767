"""Carries what one Cosmos task built and passed to the tasks below it, in an XCom.

A receipt holds the SQL that ran and when, so the prover itself rejects a table built from other code,
or before its parents, and a test that passed before its table was rebuilt. This file rejects what the
prover cannot see: another warehouse, another run of the DAG, and tasks that may have written anything.
"""

import base64
import gzip
import hashlib
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator

from .. import results

KEY = "dbtprove_receipt"
MAX_BYTES = 1 << 20
READ_ONLY_COMMANDS = ("test", "source", "ls", "compile", "docs")


@dataclass(frozen=True)
class Circumstances:
    """What must be the same for two tasks to be steps of one job."""

    warehouse: str
    """A digest of the project, profile and environment."""
    dag_runs: int
    """How many runs of the DAG have started."""

    @classmethod
    def of(cls, ti: Any, operator: Any) -> "Circumstances | None":
        """Return None while another run of the DAG may be writing to the same tables."""
        if ti.get_dr_count(ti.dag_id, states=["running"]) > 1:
            return None
        profile = operator.profile_config
        warehouse = (
            str(operator.project_dir),
            profile.profile_name,
            profile.target_name,
            str(profile.profiles_yml_filepath),
            getattr(profile.profile_mapping, "conn_id", None),
            operator.env,
        )
        return cls(
            hashlib.sha256(repr(warehouse).encode()).hexdigest()[:16],
            ti.get_dr_count(ti.dag_id, states=["running", "success", "failed"]),
        )


def leave(ti: Any, circumstances: Circumstances, run_results: Mapping[str, Any]) -> None:
    files = [base64.b64encode(gzip.compress(file.encode())).decode() for file in results.dated(run_results)]
    if (size := sum(map(len, files))) > MAX_BYTES:
        raise ValueError(f"its results take {size} bytes, and an XCom is allowed {MAX_BYTES}")
    ti.xcom_push(key=KEY, value={"circumstances": asdict(circumstances), "at": time.time(), "results": files})


def collect(ti: Any, operator: Any, circumstances: Circumstances, max_age: timedelta) -> list[str]:
    """Return the results of upstream tasks that still hold, as the base64 of run_results.json files."""
    found: dict[str, list[str]] = {}
    doubted: set[str] = set()
    for task in map(operator.dag.get_task, above(operator)):
        receipt = ti.xcom_pull(task_ids=task.task_id, key=KEY) if hasattr(task, "base_cmd") else None
        if (
            isinstance(receipt, dict)
            and receipt["circumstances"] == asdict(circumstances)
            and time.time() - receipt["at"] <= max_age.total_seconds()
        ):
            found[task.task_id] = receipt["results"]
        elif receipt is not None or may_write(task):
            doubted |= above(task)
    return [file for task_id in sorted(found.keys() - doubted) for file in found[task_id]]


def above(task: Any) -> set[str]:
    """Return the ids of a task's ancestors. A watcher's sensors wait for their producer without an edge."""
    ancestors = task.get_flat_relatives(upstream=True)
    return {t.task_id for t in ancestors} | {t.producer_task_id for t in ancestors if watches(t)}


def watches(task: Any) -> bool:
    return hasattr(task, "producer_task_id")


def runs_tests(task: Any) -> bool:
    return getattr(task, "base_cmd", None) in (["test"], ["build"])


def wanted(operator: Any) -> bool:
    """Whether any task may read this one's receipt."""
    tasks = operator.dag.tasks
    if not any(watches(task) and task.producer_task_id == operator.task_id for task in tasks):
        tasks = operator.get_flat_relatives(upstream=False)
    return any(runs_tests(task) and not watches(task) and task.task_id != operator.task_id for task in tasks)


def may_write(task: Any) -> bool:
    """Whether a task that left no receipt may have changed a table or a source."""
    if isinstance(task, EmptyOperator) or watches(task):  # a sensor leaves one if it runs dbt itself
        return False
    return getattr(task, "base_cmd", [""])[0] not in READ_ONLY_COMMANDS
