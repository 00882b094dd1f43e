"""The address that opens Neo4j Browser on the proposals, or on one entity."""

import json
from urllib.parse import quote, urlencode, urlsplit

from kbgraph.server import guide
from kbgraph.store import entities
from kbgraph.store.database import cypher
from kbgraph.workspace import Workspace


def browser_url(workspace: Workspace, entity: str | None) -> str:
    """It fills in the server, the user and a query, and never the password."""
    text = cypher("browser/best")
    if entity is not None:
        element = entities.require_entities(workspace.existing, workspace.mapping, [entity])[entity]
        # An address cannot carry parameters. Neo4j made this value, so no user's text gets in.
        text = cypher("browser/around").replace("$element", json.dumps(element))
    address = workspace.address
    uri = urlsplit(address.uri)
    if server := workspace.server:
        guide.write_guide(server.pages, workspace.mapping.names)  # the audits may have changed
        page = f"http://127.0.0.1:{server.ports.http}/browser/"
    else:
        host = uri.netloc.removesuffix(f":{uri.port}")
        page = (
            f"https://{host}:7473/browser/"
            if "+s" in uri.scheme
            else f"http://{host}:7474/browser/"
        )
    login = f"{uri.scheme}://{quote(address.username, safe='')}@{uri.netloc}"
    return f"{page}?{urlencode({'dbms': login, 'cmd': 'edit', 'arg': text}, quote_via=quote)}"
