"""Neo4j Browser's pages, with kbgraph's style and a guide made from the query files."""

import re
import zipfile
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from kbgraph.atomic import replacing
from kbgraph.store.audits import audits
from kbgraph.store.database import cypher

STYLE, GUIDE = "kbgraph.grass", "kbgraph.html"
QUERIES = ["best", "entity", "evidence", "accept", "reject"]
COLOURS = ["#A5D8FF", "#B2F2BB", "#FFEC99", "#D0BFFF", "#FCC2D7", "#99E9F2"]


def unpack_browser(jar: Path, pages: Path) -> None:
    """Neo4j serves one folder of pages, so ours have to lie among Browser's own."""
    pages.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(jar) as archive, TemporaryDirectory(dir=pages.parent) as draft:
        wanted = [name for name in archive.namelist() if re.match("browser/(?!preview/)", name)]
        archive.extractall(draft, wanted)
        Path(draft, "browser").rename(pages)


def write_guide(folder: Path, names: dict[str, str]) -> list[Path]:
    """`names` is the property that names the nodes of each label."""
    nodes = [
        f"node.{label} {{ color: {COLOURS[n % len(COLOURS)]}; caption: '{{{name}}}'; }}\n"
        for n, (label, name) in enumerate(names.items())
        if re.fullmatch(r"\w+", label + name)  # the style language cannot quote other names
    ]
    slides = [
        f"<h4>{escape(audit.name)}</h4><p>{escape(audit.summary)}</p>{_runnable(audit.cypher)}"
        for audit in audits()
    ]
    queries = {name: _runnable(cypher(f"browser/{name}")) for name in QUERIES}
    texts = {
        STYLE: _template(STYLE) + "".join(nodes),
        GUIDE: Template(_template(GUIDE)).substitute(queries, audits="\n".join(slides)),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with replacing(folder / name) as draft:
            draft.write_text(text, "utf-8")
    return [folder / name for name in texts]


def _runnable(text: str) -> str:
    return f'<pre class="pre-scrollable code runnable">{escape(text.strip())}</pre>'


def _template(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
