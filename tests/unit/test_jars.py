import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from kbgraph import ServerError
from kbgraph.server.jars import Jar, fetch, pinned_jars

CONTENT = b"the bytes of a jar"
JAR = Jar("org.example:thing:1.0:linux", hashlib.sha256(CONTENT).hexdigest())


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The jar's file in a Maven repository on a local web server."""
    path = tmp_path / "org/example/thing/1.0/thing-1.0-linux.jar"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("KBGRAPH_MAVEN_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("KBGRAPH_CACHE", str(tmp_path / "cache"))
        yield path
        server.shutdown()


def test_a_broken_jar_is_fetched_again_and_a_whole_one_is_not(served):
    cached = fetch([JAR]) / served.name
    cached.write_bytes(CONTENT[:5])
    fetch([JAR])
    served.unlink()
    fetch([JAR])
    assert cached.read_bytes() == CONTENT


def test_a_wrong_download_is_refused_and_not_kept(served, tmp_path):
    served.write_bytes(b"something else")
    with pytest.raises(ServerError, match="a wrong checksum"):
        fetch([JAR])
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_the_pinned_jars_do_not_overwrite_each_other():
    names = [jar.file_name for jar in pinned_jars()]
    assert len(set(names)) == len(names)
    assert "neo4j-5.26.30.jar" in names
