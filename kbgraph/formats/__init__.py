"""Files to tables of facts, and back.

Bytes (`files`) become text (`text`), then cells (`delimited`, `typed`), then a `table` whose
`columns` have roles. `dataset` joins what the readers find, and `writers` goes the other way.
"""

from kbgraph.formats.dataset import Dataset, Source, read_dataset, read_facts, read_ids, read_table
from kbgraph.formats.writers import table_writer, write_table

__all__ = [
    "Dataset",
    "Source",
    "read_dataset",
    "read_facts",
    "read_ids",
    "read_table",
    "table_writer",
    "write_table",
]
