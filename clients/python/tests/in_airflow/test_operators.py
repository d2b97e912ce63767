import json

import pytest
from airflow.sdk import Connection

from dbtprove import Error, Server
from dbtprove.airflow.hooks import DbtproveHook
from dbtprove.airflow.operators import DbtproveProveOperator


@pytest.fixture
def dag(load, repository):
    return load(repository / "examples/airflow/shop_build.py")


def xcom(run, task_id):
    return run.get_task_instance(task_id).xcom_pull(task_ids=task_id)


def test_airflow_finds_the_connection_type():
    assert isinstance(Connection(conn_id="c", conn_type="dbtprove").get_hook(), DbtproveHook)


@pytest.mark.parametrize(
    ("connection", "server"),
    [
        ({}, None),
        ({"host": "prover"}, Server("prover:7683")),
        ({"host": "prover:1", "password": "t"}, Server("prover:1", "t")),
        (
            {"host": "https://prover/", "port": 2, "extra": {"tls_ca": "ca"}},
            Server("https://prover:2", tls_ca="ca"),
        ),
        ({"host": "unix:/run/s", "port": 3}, Server("unix:/run/s")),
    ],
)
def test_connections(monkeypatch, connection, server):
    monkeypatch.setenv("AIRFLOW_CONN_C", json.dumps({"conn_type": "dbtprove", **connection}))
    assert DbtproveHook("c").server() == server


def test_the_example_proves_and_builds(dag, shop):
    run = dag.test(run_conf={"select": "+customers"}, mark_success_pattern="compile")
    assert run.state == "success"
    assert "unique_orders_order_id" in shop.skipped
    assert "daily_revenue" not in shop.built
    assert xcom(run, "build") == {"skipped": len(shop.skipped), "run": len(shop.queried)}
    assert xcom(run, "prove")["tests"] == len(shop.skipped | shop.queried)
    assert xcom(run, "prove")["proved"] >= len(shop.skipped)


@pytest.mark.slow
def test_a_defect_stops_its_downstream(dag, shop):
    shop.plant_defect_in_sql()
    run = dag.test()
    assert [run.get_task_instance(task).state for task in ("prove", "build")] == ["success", "failed"]
    assert shop.failed == {"unique_stg_orders_order_id"}
    assert "stg_orders" in shop.built
    assert "orders" not in shop.built


@pytest.mark.slow
def test_every_test_runs_without_the_service(dag, shop, connect, nobody):
    connect(nobody)
    run = dag.test()
    assert run.state == "success"
    assert "unique_orders_order_id" in shop.queried
    assert not shop.skipped
    assert "every test from here on will run" in shop.warnings


def test_prove_fails_only_on_what_is_asked(shop, tmp_path, connect, nobody):
    def prove(**arguments):
        return DbtproveProveOperator(task_id="t", **{"manifest": shop.manifest, **arguments}).execute({})

    worse = tmp_path / "worse.json"
    worse.write_text(shop.manifest.read_text().replace("desc) = 1", "desc) >= 1"))
    counts = prove(manifest=f"file://{worse}", baseline=shop.manifest, report=tmp_path / "report.json")
    assert counts["lost"] == len(json.loads((tmp_path / "report.json").read_text())["changes"]) > 0
    with pytest.raises(RuntimeError, match="lost proofs"):
        prove(manifest=worse, baseline=shop.manifest, fail_on_lost_proof=True)
    with pytest.raises(RuntimeError, match="errors"):
        prove(manifest=worse, fail_on_errors=True)
    with pytest.raises(RuntimeError, match="unproved tests"):
        prove(require_proved=True)
    assert prove(select="unique_stg_orders_order_id", require_proved=True, fail_on_errors=True)["proved"] == 1

    connect(nobody)
    assert prove(dbtprove_conn_id="dbtprove_default") is None
    with pytest.raises(Error):
        prove(dbtprove_conn_id="dbtprove_default", require_proved=True)
