import json
import os
import re
import subprocess


def names(response, **wanted):
    return {test["name"] for test in response["tests"] if wanted.items() <= test.items()}


EXPECTED = {
    "Is the server up?": lambda r: r["status"] == "SERVING",
    "Prove a selection": lambda r: "unique_orders_order_id" in names(r, verdict="VERDICT_PROVED"),
    "Upload a manifest": lambda r: "unique_stg_orders_order_id" in names(r, verdict="VERDICT_PROVED"),
    "Ask again by digest": lambda r: [model["name"] for model in r["models"]] == ["stg_orders"],
    "Plan a run": lambda r: r["plan"]["files"] and "unique_orders_order_id" in names(r, skip=True),
    "Suggest missing tests": lambda r: r["suggestions"],
}


def test_every_recipe(shop, serve, repository):
    page = (repository / "clients/grpcurl/README.md").read_text()
    (_, preamble), *recipes = re.findall(r"^#+ ([^\n]*)\n.*?```sh\n(.*?)```", page, re.M | re.S)
    assert [title for title, _ in recipes] == list(EXPECTED)
    with serve("--root", shop.dir / "target", token="secret") as server:
        for title, recipe in recipes:
            command = ["bash", "-euo", "pipefail", "-c", preamble + recipe]
            output = subprocess.check_output(command, cwd=shop.dir, env=os.environ | server.environment())
            assert EXPECTED[title](json.loads(output)), title
