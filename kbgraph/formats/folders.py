"""Which files of a folder or an archive to read: a benchmark's split, or else all of them."""

import re
from dataclasses import dataclass

from kbgraph.errors import BadInput, NotFound
from kbgraph.formats.files import SUFFIXES, File
from kbgraph.formats.reading import Reading

SPLIT = re.compile(r"(?:.*[-_.])?(train|valid|dev|test)(?:2id)?")
PAPERWORK = re.compile(r"readme|licen[cs]e|copying|changelog|notice|manifest|citation")
ID_MAPS = ["entity2id", "relation2id", "entity_ids", "relation_ids"]


@dataclass(frozen=True)
class Folder:
    facts: list[File]
    extras: dict[str, File]  # by stem: names, literals, and the maps of numbered layouts


def data_files(files: list[File]) -> list[File]:
    return [
        file
        for file in files
        if file.suffix in SUFFIXES | {"", ".txt"} and not PAPERWORK.search(file.stem)
    ]


def is_numbered(file: File) -> bool:
    """Whether the file holds OpenKE's or LibKGE's numbers in place of ids."""
    return file.stem.endswith("2id") or file.suffix == ".del"


def arrange(label: str, files: list[File], split: str, reading: Reading) -> Folder:
    if not (files := data_files(files)):
        raise BadInput(
            f"{label} holds no data files. Their names end in .tsv, .csv, .nt and so on."
        )
    depth = min(len(file.path.parts) for file in files)
    top = [file for file in files if len(file.path.parts) == depth]
    extras = {file.stem: file for file in top if file.stem in ["names", "literals", *ID_MAPS]}
    facts = [file for file in top if file.stem not in extras]
    if any(_split(file) == "train" for file in facts) and len(facts) > 1:
        facts = _of_split(label, [file for file in facts if _split(file)], split, reading)
    unread = [
        f for f in files if f not in [*facts, *extras.values()] and not (f in top and _split(f))
    ]
    if unread:
        more = f" and {len(unread) - 1} more" if len(unread) > 1 else ""
        reading.notes.append(f"Not read: {unread[0].label}{more}.")
    return Folder(facts, extras)


def _split(file: File) -> str:
    match = SPLIT.fullmatch(file.stem)
    return match[1].replace("dev", "valid") if match else ""


def _of_split(label: str, files: list[File], split: str, reading: Reading) -> list[File]:
    files = list(filter(is_numbered, files)) or files  # numbered files say which column is which
    if len(homes := sorted({str(file.path.parent) for file in files})) > 1:
        raise BadInput(f"{label} holds several data sets ({', '.join(homes)}). Name one of them.")
    if split == "all":
        return files
    splits = list(dict.fromkeys(map(_split, files)))
    if split not in splits:
        raise NotFound.among("split", split, [*splits, "all"])
    if len(splits) > 1:
        others = "; --split all reads all" if reading.has_options else ""
        reading.notes.append(f"Only the {split} split of {label} was read{others}.")
    return [file for file in files if _split(file) == split]
