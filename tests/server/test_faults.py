import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import psutil
import pytest
from click.testing import CliRunner

from kbgraph import KnowledgeGraph
from kbgraph.cli import main
from kbgraph.triples import COLUMNS

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

KBGRAPH = [sys.executable, "-m", "kbgraph"]


@pytest.fixture(
    params=[("SIGKILL", False), ("SIGKILL", True), ("SIGINT", False)],
    ids=["kill-kbgraph", "kill-neo4j", "ctrl-c"],
)
def cut_short(request, running):
    """Runs a command that is hit after a query has written and before it commits."""
    name, hits_neo4j = request.param

    def run(query, turn, *command):
        target = running.workspace.server.process().pid if hits_neo4j else 0
        script = Path(__file__).with_name("cut_short.py")
        arguments = [script, name, target, query, turn, "-g", "tests", *command]
        ended = subprocess.run(
            [sys.executable, *map(str, arguments)], capture_output=True, text=True
        )
        if hits_neo4j:
            assert ended.returncode == 1
            assert "does not answer" in ended.stderr
        else:
            expected = {"SIGKILL": (-signal.SIGKILL, ""), "SIGINT": (1, "Aborted!")}[name]
            assert (ended.returncode, ended.stderr.strip()[-8:]) == expected
        assert "Traceback" not in ended.stderr
        running.close()
        [unfinished] = running.status().unfinished
        assert unfinished.startswith(command[0])

    return run


def test_load(graph, cut_short, cli, small_world, lines, tmp_path):
    facts = small_world.facts.frame()
    facts.to_csv(file := tmp_path / "facts.csv", index=False)
    cut_short("load/add_facts", 3, "load", file)
    assert set() < set(lines(graph.facts())) < set(lines(facts))
    cli("load", file)
    assert lines(graph.facts()) == lines(facts)
    assert (graph.status().facts, graph.status().unfinished) == (len(facts), [])


def test_discover(trained, cut_short, cli, lines, tmp_path):
    undisturbed = trained.discover(top=3, min_score=0, write=False)
    trained.discover(top=1, min_score=0)
    command = ["discover", "--top", 3, "--min-score", 0, "--output", tmp_path / "found.tsv"]
    cut_short("proposals/replace", 2, *command)
    a_head = trained.proposals().groupby("head").size()
    assert (set(a_head), len(a_head)) == ({1, 3}, trained.status().entities)  # old or new, whole
    assert not (tmp_path / "found.tsv").exists()
    cli(*command)
    assert lines(trained.proposals()) == lines(undisturbed)
    assert trained.status().unfinished == []


@pytest.fixture
def sheet(graph, facts, propose, tmp_path):
    graph.load(facts(*(f"a{i} r b{i}" for i in range(20))))
    propose(*(f"b{i} r a{i}" for i in range(20)))
    graph.proposals().assign(verdict=["yes", "no"] * 10).to_csv(tmp_path / "v.csv", index=False)
    return tmp_path / "v.csv"


def test_accept(graph, sheet, cut_short, cli, dump):
    before = dump()
    cut_short("claims/create", 1, "accept", "--file", sheet)
    assert dump() == before
    assert cli("accept", "--file", sheet) == "10 accepted, 10 rejected.\n"
    status = graph.status()
    assert (status.facts, status.proposals, status.rejections, status.unfinished) == (30, 0, 10, [])


def at_once(*jobs):
    def run(job):
        with KnowledgeGraph("tests") as own:
            return job(own)

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_verdicts_and_a_load_at_once_repeat_nothing(graph, sheet):
    same = pd.read_csv(sheet).query("verdict == 'yes'")[COLUMNS]
    at_once(*[lambda own: own.accept(sheet)] * 3, lambda own: own.load(same))
    status = graph.status()
    assert (status.facts, status.proposals, status.rejections) == (30, 0, 10)


def test_two_runs_at_once_leave_one_set_of_proposals(trained, lines):
    first, _ = at_once(*[lambda own: own.discover(top=2)] * 2)
    assert lines(trained.proposals()) == lines(first)


def test_ctrl_c_ends_a_long_query_and_the_process_list_has_no_password(graph, outside, write):
    endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)"
    running = (
        "SHOW TRANSACTIONS YIELD transactionId, currentQuery WHERE currentQuery = $text RETURN *"
    )
    command = subprocess.Popen(
        [*KBGRAPH, "query", endless],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        while command.poll() is None and not write(running, text=endless):
            time.sleep(0.1)
        both = [psutil.Process(command.pid), graph.workspace.server.process()]
        assert not any(outside.password in " ".join(process.cmdline()) for process in both)
        command.send_signal(signal.SIGINT)
        assert command.communicate(timeout=10)[1].strip() == b"Aborted!"
    finally:
        command.kill()
        for row in write(running, text=endless):
            write("TERMINATE TRANSACTION $id", id=row["transactionId"])


@pytest.mark.parametrize("uri", ["bolt://neo4j:hunter22@127.0.0.1:1", "neo4j:hunter22@127.0.0.1"])
def test_a_password_in_the_address_is_never_repeated(uri, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", uri)
    for command in ("status", "browse --no-open", "server status", "drop"):
        assert "hunter22" not in CliRunner().invoke(main, command, catch_exceptions=False).output


def test_the_password_is_in_no_output_and_no_file_but_its_own(graph, sheet, cli, tmp_path):
    commands = ["status", "browse --no-open", "server status", "audit runs", "server start"]
    printed = [cli(*command.split()) for command in commands]
    cli("backup", tmp_path / "all.zip")
    password, folder = graph.address.password, graph.workspace.folder
    assert password not in "".join([*printed, repr(graph.address)])
    files = [file for file in [*folder.rglob("*"), *tmp_path.iterdir()] if file.is_file()]
    assert [file.name for file in files if password.encode() in file.read_bytes()] == ["password"]


def test_text_stays_text_in_the_terminal_and_in_addresses(graph, cli, write):
    odd = "\x1b[2J[bold]'})<b>&cmd=play\u202e"
    graph.load(pd.DataFrame([[odd, odd, "b"]], columns=COLUMNS))
    write("MATCH (t)-[r]->(h) CREATE (h)-[:DISCOVERED_FACT {relation: type(r), score: 0.5}]->(t)")
    shown = cli("audit", "best", color=True) + cli("review", input="y", color=True)
    shown += cli("undo", color=True)
    assert shown.count(ascii(odd)[1:-1]) == 6
    address = parse_qs(urlsplit(graph.browse(odd)).query)
    assert address["cmd"] == ["edit"]
    assert graph.query(address["arg"][0])["entity"][0]["id"] == odd


def test_quick_commands_import_no_model_code(graph, sheet):
    for command in (["status"], ["audit", "best"], ["accept", "b0", "r", "a0"]):
        arguments = [sys.executable, "-X", "importtime", *KBGRAPH[1:], "-g", "tests", *command]
        imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
        assert " neo4j\n" in imports
        assert " torch\n" not in imports
