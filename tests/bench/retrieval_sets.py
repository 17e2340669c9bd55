"""The public retrieval sets, written out as workspaces."""

import gzip
import json
import math
from collections import defaultdict
from typing import NamedTuple

SETS = ("locomo", "dupbugs", "cosqa", "cmrc2018")


class Question(NamedTuple):
    query: str
    relevant: list
    group: str


def read_rows(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def documents_by_group(folder):
    groups = defaultdict(list)
    for document in read_rows(folder / "corpus.jsonl.gz"):
        groups[document.get("group", "all")].append(document)
    return groups


def questions(folder, split="dev"):
    return [
        Question(row["query"], row["relevant"], row.get("group", "all"))
        for row in read_rows(folder / f"{split}.jsonl")
    ]


def write_workspace(root, documents, as_code):
    """One file a document. Files that are already right are left alone, so indexes stay warm."""
    root.mkdir(parents=True, exist_ok=True)
    files = {".memls.toml": ""}
    for document in documents:
        if as_code:
            files[f"{document['id']}.py"] = f"{document['text']}\n"
        else:
            files[f"{document['id']}.md"] = f"# {document['title']}\n\n{document['text']}\n"
    for name, text in files.items():
        if not (root / name).exists() or (root / name).read_bytes() != text.encode():
            (root / name).write_bytes(text.encode())


def document_ids(paths):
    """The documents behind a list of hits, each once."""
    return list(dict.fromkeys(path.rpartition(".")[0] for path in paths))


def ndcg(ranking, relevant):
    gain = sum(1 / math.log2(rank + 2) for rank, id in enumerate(ranking[:10]) if id in relevant)
    return gain / sum(1 / math.log2(rank + 2) for rank in range(min(10, len(relevant))))
