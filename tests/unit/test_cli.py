import subprocess
import sys
from pathlib import Path

import click
import pytest

from kbgraph.cli import main

MANUAL = (Path(__file__).parents[2] / "docs/commands.md").read_text("utf-8")


def commands(group=main, prefix=""):
    for name, command in group.commands.items():
        yield prefix + name, command
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "kbgraph", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"torch", "pandas", "neo4j"}


@pytest.mark.parametrize(("name", "command"), dict(commands()).items())
def test_every_command_has_an_example_and_is_in_the_manual(name, command):
    assert "Example:" in command.help
    assert f"`{name}" in MANUAL
    for option in command.params:
        if isinstance(option, click.Option):
            assert any(spelling in MANUAL for spelling in option.opts + option.secondary_opts)
