"""`python -m benchmarks.embedding_exchange STEP FOLDER key=value ...`: a peer's untimed steps.

`gensim` writes that job's walks for it, `pecanpy` its edges, and `score` probes the vectors.
"""

import json
import sys
from pathlib import Path

import numpy as np
import polars as pl
import scipy.sparse as sp
import torch

from runner.assembly import view_for
from runner.job import Job
from runner.runtime import seed_everything, use_threads


def main(step: str, folder: Path, overrides: list[str]) -> None:
    plan = Job.compose(overrides).plan
    settings, dataset = plan.settings, plan.load_dataset()
    task = plan.make_task(dataset, settings.seed)
    if step == "score":
        vectors = torch.from_numpy(np.load(folder / "vectors.npy"))
        print(json.dumps(task.probe({dataset.target: vectors}).test))
        return

    view = view_for(plan, task.training_data)
    common = {"threads": use_threads(settings.threads), "seed": settings.seed}
    options = settings.model | dict(settings.train) | common | {"nodes": dataset.target_count}
    (folder / "options.json").write_text(json.dumps(options))
    seed_everything(settings.seed)
    if step == "gensim":
        model = plan.make_model(view)
        chunks, separator = model.corpus(options["walks"], options["walk_length"]), " "
    else:
        chunks, separator = [np.column_stack(sp.triu(view.links).nonzero())], "\t"
    with (folder / "input.txt").open("wb") as file:
        for rows in chunks:
            # A dead end's padding becomes blanks.
            table = pl.from_numpy(rows, orient="row").select(pl.all().replace(-1, None))
            table.write_csv(file, include_header=False, separator=separator)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
