"""Starting, finding and stopping the Neo4j process of one graph."""

import os
import secrets
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from filelock import FileLock

from kbgraph.address import Address
from kbgraph.atomic import replacing
from kbgraph.errors import ServerError
from kbgraph.progress import bar
from kbgraph.server import jars, settings
from kbgraph.store.mapping import Mapping

START_SECONDS = 600  # recovery after a crash can take minutes on a large graph
STOP_SECONDS = 120
START_ATTEMPTS = 3  # another program may take a port between our check and Neo4j's bind


class ManagedServer:
    """A Neo4j in a folder of its own, which outlives the command that starts it.

    No process id is stored, so none can go stale: the process is known by its command line.
    """

    def __init__(self, graph_folder: Path) -> None:
        self.folder = graph_folder / "neo4j"
        self.pages = self.folder / "web" / "browser"
        self._conf = self.folder / "conf"
        self._output = self.folder / "output.log"
        self._password = self.folder / "password"
        self._marker = f"--home-dir={self.folder}"

    @property
    def ports(self) -> settings.Ports:
        return settings.read_ports(self._conf)

    def process(self) -> psutil.Process | None:
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if process.name().startswith("java") and self._marker in process.cmdline():
                    return process
        return None

    def start(self) -> Address:
        """Start the server unless it runs, and return its address once it answers."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.folder / "lock"):
            for _ in range(START_ATTEMPTS):
                if self._comes_up(self.process() or self._launch()):
                    uri = f"bolt://127.0.0.1:{self.ports.bolt}"
                    return Address(uri, password=self._password.read_text(), database="neo4j")
        raise self._failure("stopped while starting")

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.folder.exists():
            return False
        with FileLock(self.folder / "lock"):
            if not (process := self.process()):
                return False
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                deadline = time.monotonic() + STOP_SECONDS
                while _is_alive(process):
                    if time.monotonic() > deadline:
                        process.kill()  # safe: Neo4j recovers from its transaction log
                    time.sleep(0.05)
            return True

    def _launch(self) -> psutil.Process:
        library = jars.fetch(jars.pinned_jars())
        settings.write_settings(self._conf, settings.free_ports(self.ports))
        if not self._password.exists():
            self._set_password(library)
        self._write_pages(library)
        command = settings.java_command(
            [self.pages.parent, library / "*"],
            "org.neo4j.server.CommunityEntryPoint",
            self._marker,
            f"--config-dir={self._conf}",
            "--console-mode",
        )
        with self._output.open("wb") as output:
            return psutil.Popen(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                # Detached, so that Ctrl-C and a closed terminal do not reach it.
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )

    def _write_pages(self, library: Path) -> None:
        from kbgraph.server import guide  # brings the driver, which `server stop` does without

        if not self.pages.exists():
            guide.unpack_browser(next(library.glob("neo4j-browser-*.jar")), self.pages)
        guide.write_guide(self.pages, Mapping.read(self.folder.parent).names)

    def _set_password(self, library: Path) -> None:
        password = secrets.token_hex(16)
        with TemporaryDirectory(dir=self.folder) as private, self._output.open("wb") as output:
            # An argument file keeps the password out of the process list.
            arguments = Path(private, "arguments")
            arguments.write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
            environment = {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self._conf)}
            failed = subprocess.call(
                settings.java_command([library / "*"], "-XX:TieredStopAtLevel=1", f"@{arguments}"),
                env=os.environ | environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        if failed:
            raise self._failure("could not be given a password")
        with replacing(self._password) as draft:
            draft.touch(mode=0o600)
            draft.write_text(password)

    def _comes_up(self, process: psutil.Process) -> bool:
        """Wait until this very process listens on both ports, or dies."""
        ports = set(self.ports)
        deadline = time.monotonic() + START_SECONDS
        with bar("Starting Neo4j"), suppress(psutil.NoSuchProcess):
            while _is_alive(process):
                sockets = process.net_connections("tcp")
                if ports <= {s.laddr[1] for s in sockets if s.status == psutil.CONN_LISTEN}:
                    return True
                if time.monotonic() > deadline:
                    raise self._failure(f"did not answer within {START_SECONDS} seconds")
                time.sleep(0.1)
        return False

    def _failure(self, what: str) -> ServerError:
        lines = self._output.read_text("utf-8", "replace").splitlines()
        causes = [
            line for line in lines if line.startswith(("Caused by", "Error", "Exception"))
        ] or lines
        cause = f": {causes[-1][:300]}" if causes else ""
        return ServerError(f"Neo4j {what}{cause}\nIts whole output is in {self._output}.")


def _is_alive(process: psutil.Process) -> bool:
    # Java shows as a zombie once its first thread ends, while others still hold its files.
    return process.is_running() and (
        process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    )
