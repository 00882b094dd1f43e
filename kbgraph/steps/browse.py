"""The address that opens Neo4j Browser on the proposals."""

from urllib.parse import quote, urlencode, urlsplit

from kbgraph.store.database import cypher
from kbgraph.workspace import Workspace


def browser_url(workspace: Workspace) -> str:
    """It fills in the server, the user and a query, and never the password."""
    address = workspace.address
    uri = urlsplit(address.uri)
    if workspace.server:
        page = f"http://127.0.0.1:{workspace.server.ports.http}/browser/"
    else:
        page = f"http://{uri.hostname}:7474/browser/"
    query = {
        "dbms": f"{uri.scheme}://{address.username}@{uri.netloc}",
        "cmd": "edit",
        "arg": cypher("proposals/browse"),
    }
    return f"{page}?{urlencode(query, quote_via=quote)}"
