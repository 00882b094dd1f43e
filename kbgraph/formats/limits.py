"""The most that a source may hold. Each is far above what real graphs need."""

LINE_CHARACTERS = 4_000_000
COLUMNS = 20_000  # a spreadsheet has at most 16,384
PADDED_CELLS = 50_000_000  # in one batch, once every row is as wide as the widest
ID_BYTES = 8_000  # a Neo4j index holds keys of up to 8,164 bytes
RELATIONS = 60_000  # a Neo4j database holds 65,536 relationship types, and never frees one


def unpacked_bytes(packed: int) -> int:
    """Real dumps shrink up to about 30 times. A file that shrinks 200 times is a bomb."""
    return max(100_000_000, 200 * packed)
