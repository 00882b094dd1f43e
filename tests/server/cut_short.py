"""Runs a kbgraph command in small batches, and sends a signal in the middle of a transaction.

Arguments: the signal, the process to send it to (0 for this one), a query's name, which of its
runs to follow, and then the command.
"""

import os
import signal
import sys
import time

from kbgraph.cli import main
from kbgraph.store import database, facts

name, target, query, turn, *command = sys.argv[1:]
rows, seen = database.Transaction.rows, []


def rows_then_signal(self, ran, /, **parameters):
    found = rows(self, ran, **parameters)
    seen.append(ran)
    if ran == query and seen.count(query) == int(turn):
        os.kill(int(target) or os.getpid(), signal.Signals[name])
        time.sleep(0.5)
    return found


database.Transaction.rows = rows_then_signal
facts.FACTS_A_BATCH = 1000
if "discover" in command:
    from kbgraph.models.ffd import FFD

    FFD.heads_a_batch = 100
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
main(command, prog_name="kbgraph")
