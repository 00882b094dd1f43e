"""Files to tables of facts, and back.

Bytes (`files`) become text (`text`), then cells (`delimited`, `typed`), then a `table` whose
`columns` have roles. `dataset` joins what the readers find, and `writers` goes the other way.
"""

from kbgraph.formats.dataset import Dataset, read_dataset, read_facts, read_ids, read_table
from kbgraph.formats.recipes import recipe_names
from kbgraph.formats.sources import Source
from kbgraph.formats.writers import table_writer, write_table

__all__ = [
    "Dataset",
    "Source",
    "read_dataset",
    "read_facts",
    "read_ids",
    "read_table",
    "recipe_names",
    "table_writer",
    "write_table",
]
