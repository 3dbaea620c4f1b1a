"""Write a vector for each node, learned from the whole graph and from no label."""

import re
from typing import Annotated

from pydantic import Field
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import UserError
from runner.models.views import View
from runner.tasks.exports import Format, embedding_files
from runner.tasks.objectives import NeighbourObjective, target_links
from runner.tasks.task import Outcome, Task
from runner.tasks.training import Embeddings, EncoderMaker


class Embedding(Task[NeighbourObjective]):
    protocol = "whole graph; nothing held out"

    def __init__(
        self, dataset: Dataset, seed: int, *, formats: Annotated[list[Format], Field(min_length=1)]
    ) -> None:
        self.training_data, self._formats = dataset.for_training(), formats
        if "word2vec" in formats:
            names = (name for kind, ids in dataset.ids.items() for name in (kind, *ids))
            if spaced := next(filter(re.compile(r"\s").search, names), None):
                raise UserError(
                    f"The word2vec format cannot hold the space in {spaced!r}. Use csv or npz."
                )

    def objective(self, make_encoder: EncoderMaker, view: View) -> NeighbourObjective:
        links, self.notes = target_links(self.training_data)
        return NeighbourObjective(make_encoder, view, links)

    def over_edge_types(self, vectors: Tensor) -> Tensor:
        return vectors

    def probe(self, embeddings: Embeddings) -> Outcome:
        files = embedding_files(self.training_data, embeddings, self._formats)
        return Outcome({}, {}, files, lambda *graph: embedding_files(*graph)["embeddings.csv"])
