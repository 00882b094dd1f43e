"""The public library, one file a group of methods. Each method hands its work to a file of `steps`.

Steps that need PyTorch, SciPy or the file readers are imported when they are called, which keeps
the others quick.
"""

from typing import TYPE_CHECKING

from kbgraph.graph.checking import Checking
from kbgraph.graph.keeping import Keeping
from kbgraph.graph.modelling import Modelling
from kbgraph.graph.moving import Moving

if TYPE_CHECKING:
    from kbgraph.steps.demo import Demo


class KnowledgeGraph(Moving, Modelling, Checking, Keeping):
    """A graph in Neo4j, with the models trained on it.

    A name means a managed graph. An `Address`, a `neo4j` driver with its `database`, or a py2neo
    `Graph` means an outside server. With none, NEO4J_URI decides, and without that the graph is the
    managed one called "default". `ask` is called with a question wherever a step needs consent and
    was not given `yes=True`.
    """

    def demo(self) -> "Demo":
        """Load a made-up world less some facts into this graph, train, and look for those facts."""
        from kbgraph.steps.demo import demo

        return demo(self)
