"""`python -m benchmarks.embedding_peer PEER FOLDER` writes vectors and prints their seconds.

It imports nothing of ours, as gensim and PecanPy need an older Python.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec


def pecanpy_walks(edges: Path, options: dict[str, Any]) -> tuple[list[list[str]], float]:
    """Its walks, and their seconds without reading the file. It compiles anew in every call."""
    from pecanpy.pecanpy import SparseOTF

    graph = SparseOTF(options["p"], options["q"], options["threads"], random_state=options["seed"])
    graph.read_edg(str(edges), weighted=False, directed=False)
    started = time.perf_counter()
    walks = graph.simulate_walks(options["walks"], options["walk_length"] - 1)
    return walks, time.perf_counter() - started


def main(peer: str, folder: Path) -> None:
    options = json.loads((folder / "options.json").read_text())
    corpus: dict[str, Any]
    if peer == "pecanpy":
        walks, seconds = pecanpy_walks(folder / "input.txt", options)
        corpus = {"sentences": walks}
    else:
        # A file is gensim's fastest input. Each worker then measures its progress against the whole
        # corpus, so in one epoch the rate reaches zero only if it is aimed below.
        lowest = options["lr"] * (1 - options["threads"])
        corpus, seconds = {"corpus_file": str(folder / "input.txt"), "min_alpha": lowest}, 0
    hierarchical = options["objective"] == "hierarchical"
    started = time.perf_counter()
    words = Word2Vec(
        **corpus,
        vector_size=options["dim"],
        window=options["window"],
        sample=options["subsample"],
        sg=1,
        hs=int(hierarchical),
        negative=0 if hierarchical else options["negatives"],
        min_count=0,
        alpha=options["lr"],
        epochs=options["epochs"],
        workers=options["threads"],
        seed=options["seed"],
    ).wv
    print(seconds + time.perf_counter() - started)
    vectors = np.zeros((options["nodes"], options["dim"]), np.float32)
    vectors[list(map(int, words.index_to_key))] = words.vectors
    np.save(folder / "vectors.npy", vectors)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
