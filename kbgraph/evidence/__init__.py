"""Kinds of evidence, one a file. Each learns from a snapshot, and proposes or scores facts."""
