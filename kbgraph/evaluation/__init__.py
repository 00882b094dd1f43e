"""Splits, measures and reports."""
