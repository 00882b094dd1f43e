"""Two one-thread workers under torchrun against one, on loopback and in two network namespaces.

    sudo python benchmarks/workers.py DATA [--model fused] [--split fb15k-237/discovery]

The namespaces need Linux, root and iproute2. One holds Neo4j and the leader. The other worker has
a KBGRAPH_HOME of its own, so the model reaches it over the wire.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import pandas as pd
from harness import Table, data_argument, kbgraph, scratch_graph, timed, warm_up

from kbgraph import KnowledgeGraph
from kbgraph.formats import read_table
from kbgraph.server import jars, settings

HOSTS = {"kbgraph-a": "10.77.0.1", "kbgraph-b": "10.77.0.2"}
LEADER = HOSTS["kbgraph-a"]
TORCHRUN = [sys.executable, "-m", "torch.distributed.run"]
STORED = "MATCH (h)-[p:DISCOVERED_FACT]->(t) RETURN h.id, p.relation, t.id, p.run AS run"

Launchers = list[list[str]]  # for each machine, all that comes before `kbgraph`'s own arguments


def run(launchers: Launchers, *arguments: object) -> str:
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    jobs = [
        subprocess.Popen([*each, *map(str, arguments)], stdout=subprocess.PIPE, env=environment)
        for each in launchers
    ]
    outputs = [job.communicate()[0] for job in jobs]
    if any(job.returncode for job in jobs):
        raise click.ClickException(f"{arguments[0]} failed")
    return b"".join(outputs).decode()


@contextmanager
def namespaces() -> Iterator[None]:
    def ip(line: str) -> None:
        subprocess.run(["ip", *line.split()], check=True)

    try:
        for name in HOSTS:
            ip(f"netns add {name}")
        ip("link add wire netns kbgraph-a type veth peer name wire netns kbgraph-b")
        for name, address in HOSTS.items():
            ip(f"-n {name} address add {address}/24 dev wire")
            ip(f"-n {name} link set wire up")
            ip(f"-n {name} link set lo up")
        yield
    finally:
        for name in HOSTS:
            subprocess.run(["ip", "netns", "delete", name], check=False)


@contextmanager
def two_machines(folder: Path) -> Iterator[tuple[Launchers, Launchers]]:
    """Serve the scratch graph from the first namespace. Yields one worker there, and both."""
    with KnowledgeGraph("scratch") as graph:
        address, server = graph.address, graph.workspace.server
        graph.stop()
    conf = server.folder / "conf/neo4j.conf"
    conf.write_text(conf.read_text().replace("127.0.0.1", LEADER))
    login = address.environment() | {"NEO4J_URI": address.uri.replace("127.0.0.1", LEADER)}
    java = settings.java_command(
        [jars.fetch(jars.pinned_jars()) / "*"],
        "org.neo4j.server.CommunityEntryPoint",
        *[f"--home-dir={server.folder}", f"--config-dir={conf.parent}", "--console-mode"],
    )

    def on(name: str, *command: str) -> list[str]:
        own = [f"KBGRAPH_HOME={folder / name}", "GLOO_SOCKET_IFNAME=wire"]
        return ["ip", "netns", "exec", name, "env", *own, *command, "-m", "kbgraph"]

    one = [on("kbgraph-a", sys.executable)]
    together = [*TORCHRUN, "--nnodes=2", f"--master-addr={LEADER}"]
    both = [on(name, *together, f"--node-rank={rank}") for rank, name in enumerate(HOSTS)]
    with (
        namespaces(),
        subprocess.Popen(
            ["ip", "netns", "exec", "kbgraph-a", *java], stdout=subprocess.DEVNULL
        ) as db,
    ):
        os.environ.update(login)
        try:
            while subprocess.run([*one[0], "status"], capture_output=True).returncode:
                if db.poll() is not None:
                    raise click.ClickException("Neo4j did not start in the namespace")
                time.sleep(1)
            yield one, both
        finally:
            db.terminate()


@click.command(help=__doc__)
@data_argument
@click.option("--model", default="fused")
@click.option("--split", default="fb15k-237/discovery")
def main(data: Path, model: str, split: str) -> None:
    table = Table(
        "Workers", "AP", "train, s", "discover, s", "Proposals", "Unlike one's", "Twice", "Runs"
    )

    def row(name: str, workers: Launchers, alone: Launchers) -> None:
        """`discover` is for every entity, and is compared with one process on the same model."""
        files = (folder / "theirs.tsv", folder / "alone.tsv")
        _, training = timed(lambda: run(workers, "train", "--model", model))
        _, discovery = timed(lambda: run(workers, "discover", "--output", files[0]))
        stored = pd.DataFrame(json.loads(run(alone, "query", STORED, "--json")))
        unlike = 0
        if workers is not alone:
            run(alone, "discover", "--no-write", "--output", files[1])
            unlike = (~pd.concat(map(read_table, files)).duplicated(keep=False)).sum()
        ap = json.loads(run(alone, "evaluate", data / split / "test.tsv.gz", "--json"))["ap"]
        seconds = (f"{training:.1f}", f"{discovery:.1f}")
        counts = (f"{len(stored):,}", unlike, stored.duplicated().sum(), stored["run"].nunique())
        table.add(name, f"{ap:.4f}", *seconds, *counts)

    warm_up()
    with scratch_graph() as folder:
        kbgraph("load", data / split / "train.tsv.gz")
        managed = ["-m", "kbgraph", "-g", "scratch"]
        alone = [[sys.executable, *managed]]
        row("One", alone, alone)
        kbgraph("clear", "--yes")  # so that each row writes as much
        row(
            "Two, on loopback", [[*TORCHRUN, "--standalone", "--nproc-per-node=2", *managed]], alone
        )
        kbgraph("clear", "--yes")
        with two_machines(folder) as (one, both):
            row("Two, in two namespaces", both, one)


if __name__ == "__main__":
    main()
