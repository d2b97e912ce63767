"""Operators that prove a project, and that build it with skipping. Their XComs hold only counts."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from airflow.providers.standard.hooks.subprocess import SubprocessHook
from airflow.sdk import BaseOperator, Context, ObjectStoragePath
from google.protobuf import json_format

from .. import Error, Skipping
from ..arguments import Words
from ..program import program
from ..v1.decide_pb2 import DecideResponse
from ..v1.prover_pb2 import ProveResponse
from ..v1.result_pb2 import CHANGE_KIND_LOST, SEVERITY_ERROR
from .hooks import DbtproveHook

File: TypeAlias = str | os.PathLike[str] | ObjectStoragePath
"""A local path, or a URL of Airflow's object storage."""


class DbtproveProveOperator(BaseOperator):
    """Calls Prove on a compiled manifest. Its arguments mean what the flags of `dbtprove check` do.

    It fails only on the conditions that are asked for. If none is, a server that cannot be reached is
    a warning, so that it holds back no build. `report` is a file for the whole response, as JSON.
    """

    template_fields = ("manifest", "catalog", "baseline", "report", "select", "exclude", "selector")

    def __init__(
        self,
        *,
        manifest: File,
        catalog: File | None = None,
        baseline: File | None = None,
        report: File | None = None,
        select: Words = (),
        exclude: Words = (),
        selector: str | None = None,
        trust_upstream_tests: bool = False,
        assume: Words = (),
        no_assume: Words = (),
        fail_on_errors: bool = False,
        fail_on_lost_proof: bool = False,
        require_proved: bool = False,
        dbtprove_conn_id: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if fail_on_lost_proof and baseline is None:
            raise ValueError("fail_on_lost_proof needs a baseline")
        self.manifest, self.catalog, self.baseline, self.report = manifest, catalog, baseline, report
        self.select, self.exclude, self.selector = select, exclude, selector
        self.trust_upstream_tests, self.assume, self.no_assume = trust_upstream_tests, assume, no_assume
        self.fail_on_errors, self.fail_on_lost_proof = fail_on_errors, fail_on_lost_proof
        self.require_proved, self.dbtprove_conn_id = require_proved, dbtprove_conn_id

    def execute(self, context: Context) -> dict[str, int] | None:
        try:
            response = self.prove()
        except Error as error:
            if self.fail_on_errors or self.fail_on_lost_proof or self.require_proved or not error.unreachable:
                raise
            self.log.warning("dbtprove: nothing was proved: %s", error)
            return None
        if self.report:
            storage(self.report).write_text(json_format.MessageToJson(response), encoding="utf-8")
        for finding in response.findings:
            log = self.log.error if finding.severity == SEVERITY_ERROR else self.log.info
            log("%s:%d: %s [%s]", finding.location.file, finding.location.line, finding.message, finding.code)
        lost = [change for change in response.changes if change.kind == CHANGE_KIND_LOST]
        for change in lost:
            self.log.warning("%s has lost its proof: %s", change.name, change.message)

        tests, errors = response.summary.tests, response.summary.errors
        self.log.info("%d of %d tests are proved", tests.proved, tests.total)
        for asked, count, what in (
            (self.fail_on_errors, errors, "errors"),
            (self.fail_on_lost_proof, len(lost), "lost proofs"),
            (self.require_proved, tests.total - tests.proved, "unproved tests"),
        ):
            if asked and count:
                raise RuntimeError(f"dbtprove found {what}: {count}")
        return {"tests": tests.total, "proved": tests.proved, "errors": errors, "lost": len(lost)}

    def prove(self) -> ProveResponse:
        with DbtproveHook(self.dbtprove_conn_id).get_conn() as client:
            return client.prove(
                storage(self.manifest).read_bytes(),
                catalog=storage(self.catalog).read_bytes() if self.catalog else None,
                baseline=storage(self.baseline).read_bytes() if self.baseline else None,
                select=self.select,
                exclude=self.exclude,
                selector=self.selector,
                trust_upstream_tests=self.trust_upstream_tests,
                assume=self.assume,
                no_assume=self.no_assume,
            )


def storage(file: File) -> ObjectStoragePath:
    return file if isinstance(file, ObjectStoragePath) else ObjectStoragePath(os.fspath(file))


class DbtproveBuildOperator(BaseOperator):
    """Runs `dbtprove build`: one `dbt build` that skips what is proved. Each attempt proves afresh.

    `dbt` may be the program of another environment. `env` is added to the worker's.
    """

    template_fields = ("project_dir", "dbt_args", "env", "catalog")

    def __init__(
        self,
        *,
        project_dir: str | os.PathLike[str],
        dbt_args: Sequence[str] = (),
        dbt: str | os.PathLike[str] = "dbt",
        env: Mapping[str, str] | None = None,
        catalog: str | os.PathLike[str] | None = None,
        assume: Words = (),
        no_assume: Words = (),
        verify: bool = False,
        dbtprove_conn_id: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if isinstance(dbt_args, str):
            raise TypeError('dbt_args takes a list, such as ["--select", "orders"]')
        self.project_dir, self.dbt_args, self.dbt, self.env = project_dir, dbt_args, dbt, env
        self.catalog, self.assume, self.no_assume, self.verify = catalog, assume, no_assume, verify
        self.dbtprove_conn_id = dbtprove_conn_id
        self.subprocess: SubprocessHook | None = None

    def execute(self, context: Context) -> dict[str, int] | None:
        server = DbtproveHook(self.dbtprove_conn_id).server()
        skipping = Skipping(server, self.assume, self.no_assume, self.catalog, self.verify)
        project = os.path.abspath(self.project_dir)
        self.subprocess = SubprocessHook()
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder, "summary.json")
            flags = [f"--dbt={os.fspath(self.dbt)}", "--format=json", f"--output={output}"]
            status = self.subprocess.run_command(
                [program(), "build", project, *flags, "--", *map(str, self.dbt_args)],
                env={**os.environ, **(self.env or {}), **skipping.settings()},
                cwd=project,
            ).exit_code
            report = json_format.Parse(output.read_bytes(), DecideResponse()) if output.exists() else None
        for finding in report.findings if report else ():
            self.log.info("%s:%d: %s", finding.location.file, finding.location.line, finding.message)
        if status:
            raise RuntimeError(f"dbtprove build ended with status {status}")
        if report is None:
            self.log.warning("dbtprove: the prover gave no summary, and the tests that it missed have run")
            return None
        return {"skipped": report.summary.skipped, "run": report.summary.run}

    def on_kill(self) -> None:
        if self.subprocess:
            self.subprocess.send_sigterm()
