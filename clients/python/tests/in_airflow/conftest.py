import json
import os
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path
from unittest import mock

import pytest

# Airflow reads these as it is imported.
HOME = tempfile.TemporaryDirectory(prefix="airflow-")
DAGS = Path(HOME.name, "dags")
os.environ.update(
    AIRFLOW_HOME=HOME.name,
    AIRFLOW__CORE__LOAD_EXAMPLES="false",
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT="0",
    AIRFLOW__COSMOS__CACHE_DIR=f"{HOME.name}/cosmos",
)


@pytest.fixture(scope="session")
def database():
    with HOME:
        subprocess.run(["airflow", "db", "migrate"], check=True, capture_output=True)
        yield
        from airflow.settings import dispose_orm

        dispose_orm()  # or Airflow tries at exit, and logs to a stream that pytest has closed


@pytest.fixture
def connect(monkeypatch):
    def connect(server):
        host, port = server.address.split(":")
        connection = {"conn_type": "dbtprove", "host": host, "port": int(port), "password": server.token}
        monkeypatch.setenv("AIRFLOW_CONN_DBTPROVE_DEFAULT", json.dumps(connection))

    return connect


@pytest.fixture
def load(database, shop, sidecar, connect, monkeypatch):
    """Put a DAG file where Airflow looks, beside the shop as in examples/, and return its `dag`."""
    connect(sidecar)
    monkeypatch.setenv("SHOP_DATABASE", str(shop.database))
    folder = shop.dir.with_name("dags")
    folder.mkdir()
    DAGS.unlink(missing_ok=True)
    DAGS.symlink_to(folder)

    with mock.patch.dict(os.environ):  # Cosmos leaves each task's variables there
        yield lambda file: runpy.run_path(shutil.copy(file, folder))["dag"]
