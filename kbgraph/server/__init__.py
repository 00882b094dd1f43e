"""The managed Neo4j: its jars, its settings and its process."""

from kbgraph.server.process import ManagedServer

__all__ = ["ManagedServer"]
