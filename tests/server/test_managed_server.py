import os
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest

from kbgraph import KnowledgeGraph, ServerError, home
from kbgraph.server import ManagedServer, settings
from kbgraph.server.process import _is_alive


@pytest.fixture(scope="module")
def server():
    server = ManagedServer(home.graph_folder("lifecycle"))
    yield server
    server.stop()


def test_two_commands_at_once_start_one_server(server):
    command = [sys.executable, "-m", "kbgraph", "-g", "lifecycle", "server", "start"]
    both = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    first, second = (process.communicate()[0] for process in both)
    assert first == second
    assert f"running as process {server.process().pid} " in first


def test_it_is_private(server):
    password = server.start().password
    process = server.process()
    listening = [s for s in process.net_connections() if s.status == psutil.CONN_LISTEN]
    assert {s.laddr.ip.removeprefix("::ffff:") for s in listening} == {"127.0.0.1"}
    assert len(password) == 32
    assert password not in " ".join(process.cmdline())
    assert not any(password.encode() in log.read_bytes() for log in server.folder.rglob("*.log"))
    if os.name == "posix":
        assert (server.folder / "password").stat().st_mode & 0o077 == 0
    with KnowledgeGraph("lifecycle") as graph:
        found = graph.query(
            "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
        )
    assert found["value"].tolist() == ["false", "false"]


def test_it_serves_browser(server):
    server.start()
    with urllib.request.urlopen(f"http://127.0.0.1:{server.ports.http}/browser/") as page:
        assert b"Neo4j Browser" in page.read()


def test_it_comes_back_after_a_crash_on_another_port_if_its_own_is_taken(server, facts):
    with KnowledgeGraph("lifecycle") as graph:
        graph.load(facts("a r b"))
    before = server.ports
    (killed := server.process()).kill()
    while _is_alive(killed):
        time.sleep(0.05)
    with socket.create_server(("127.0.0.1", before.bolt)), KnowledgeGraph("lifecycle") as graph:
        assert graph.status().facts == 1
    assert server.ports.bolt != before.bolt
    assert server.ports.http == before.http


def test_server_commands(server, cli):
    lines = cli("server", "env", graph="lifecycle").splitlines()
    assert dict(line.split("=", 1) for line in lines) == server.start().environment()
    assert cli("server", "stop", graph="lifecycle") == "Stopped lifecycle.\n"
    assert cli("server", "status", graph="lifecycle") == "lifecycle: stopped\n"
    assert cli("server", "stop", graph="lifecycle") == "Nothing was running.\n"


def test_a_server_that_cannot_start_says_why(server, monkeypatch):
    server.stop()
    monkeypatch.setattr(settings, "JAVA_OPTIONS", ["-Xmx1k"])
    with pytest.raises(ServerError, match=r"(?s)Neo4j .*Error occurred.*output\.log"):
        server.start()


def test_a_slip_of_the_graph_name_creates_nothing(cli):
    cli("train", graph="tpyo", fails="'tpyo' is empty")
    assert "facts       0" in cli("status", graph="tpyo")
    assert "tpyo" not in home.graph_names()
    cli("status", graph="../up", fails="cannot name a graph")


def test_drop_deletes_one_managed_graph(server, cli, outside):
    cli("drop", "--yes", graph=None, fails="only a managed graph")
    cli("drop", "--yes", graph="lifecycel", fails="Nearest: 'lifecycle'")
    cli("drop", fails="delete the graph 'tests' for good: 0 facts")
    server.folder.mkdir(parents=True, exist_ok=True)
    assert cli("drop", "--yes", graph="lifecycle") == "Dropped lifecycle.\n"
    assert "lifecycle" not in home.graph_names()
    assert "tests" in home.graph_names()
