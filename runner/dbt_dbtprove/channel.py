"""Calls the Decide RPC, as JSON over one HTTP connection."""

from __future__ import annotations

import http.client
import json
import os
import shutil
import socket
import ssl
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

PROCEDURE = "/dbtprove.v1.ProverService/Decide"
CONNECT_SECONDS, ANSWER_SECONDS = 5, 60


class Forgotten(Exception):
    """The server does not hold the attempt, and must be told all of it again."""


class UnixConnection(http.client.HTTPConnection):
    def __init__(self, path: str) -> None:
        super().__init__("localhost", timeout=CONNECT_SECONDS)
        self.path = path

    def connect(self) -> None:
        self.sock = socket.socket(socket.AF_UNIX)
        self.sock.settimeout(self.timeout)
        self.sock.connect(self.path)


def connection_to(address: str) -> http.client.HTTPConnection:
    scheme, _, rest = address.partition(":")
    if scheme == "unix":
        return UnixConnection(rest[2:] if rest.startswith("//") else rest)
    host = address.split("://")[-1].rstrip("/")
    authorities, certificate = os.environ.get("DBTPROVE_TLS_CA"), os.environ.get("DBTPROVE_TLS_CERT")
    if scheme == "http" or (scheme != "https" and not authorities and not certificate):
        return http.client.HTTPConnection(host, timeout=CONNECT_SECONDS)
    context = ssl.create_default_context(cafile=authorities or None)
    if certificate:
        context.load_cert_chain(certificate, os.environ.get("DBTPROVE_TLS_KEY"))
    return http.client.HTTPSConnection(host, timeout=CONNECT_SECONDS, context=context)


def start_server(project: str) -> subprocess.Popen[bytes]:
    """Start a server that prints its address and token, and ends when its input does."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    name = os.environ.get("DBTPROVE_PROGRAM") or "dbtprove"
    program = shutil.which(name, path=path)
    if program is None:
        raise RuntimeError(f"there is no program {name}")
    # In a session of its own, it outlives the interrupt that dbt takes time to handle.
    return subprocess.Popen(
        [program, "channel", project], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    )


class Channel:
    """A connection to the server that DBTPROVE_SKIP names: by its address, or else a private one."""

    def __init__(self, setting: str, project: str) -> None:
        self.server: subprocess.Popen[bytes] | None = None
        address, token = setting, os.environ.get("DBTPROVE_TOKEN", "")
        if setting.lower() in ("1", "true", "yes", "on"):
            self.server = start_server(project)
            assert self.server.stdout
            greeting = self.server.stdout.readline().decode().split()
            if len(greeting) != 2:
                self.server.communicate()
                raise RuntimeError("its private server did not start")
            address, token = greeting
        elif ":" not in setting:
            raise RuntimeError(f"DBTPROVE_SKIP takes 1 or a server's address, not {setting!r}")
        elif os.environ.get("DBTPROVE_TOKEN_FILE"):
            token = Path(os.environ["DBTPROVE_TOKEN_FILE"]).read_text(encoding="utf-8-sig")
        self.address = address
        self.connection = connection_to(address)
        self.headers = {"Content-Type": "application/json"}
        if token.strip():
            self.headers["Authorization"] = f"Bearer {token.strip()}"

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        body, idle = json.dumps(request).encode(), self.connection.sock is not None
        try:
            if not idle:
                self.connection.connect()
                self.connection.sock.settimeout(ANSWER_SECONDS)
            self.connection.request("POST", PROCEDURE, body, self.headers)
            response = self.connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.connection.close()
            # A server drops a connection that sat idle through a long model. It counts the outcomes,
            # so asking twice is safe.
            if idle and not isinstance(error, socket.timeout):
                return self.call(request)
            raise RuntimeError(f"no answer from {self.address}: {error}") from error
        if response.getheader("Content-Type", "").split(";")[0] != "application/json":
            raise RuntimeError(f"{self.address} answered {response.status} {response.reason}")
        answer: dict[str, Any] = json.loads(text)
        if answer.get("code") == "not_found" and "opening" not in request:
            raise Forgotten
        if response.status != 200:
            raise RuntimeError(answer.get("message") or response.reason)
        return answer

    def close(self) -> None:
        self.connection.close()
        if self.server:
            self.server.kill()
            self.server.communicate()
