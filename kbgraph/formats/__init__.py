"""Files to tables of facts, and back.

`sources` sends each file to its reader. For tables, bytes (`files`) become `text`, then a `grid` of
cells (`delimited`, `typed`), then a `table` whose `columns` have roles. `rdf`, `graphml`,
`neo4j_csv`, `numbered` and `dumps` read the rest. Every reader yields batches of facts and leaves
all else in the `reading`, which `dataset` sums up. `writers` goes the other way.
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
