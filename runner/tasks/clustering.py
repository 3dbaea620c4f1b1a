"""Group the target nodes by k-means on their embeddings."""

from typing import Annotated

from pydantic import Field

from runner.datasets.dataset import Dataset
from runner.datasets.targets import UNLABELLED
from runner.errors import IncompatibleError, UserError
from runner.models.views import View
from runner.tasks.exports import Columns, embedding_files, table
from runner.tasks.metrics import agreement_scores, modularity
from runner.tasks.objectives import Answered, LabelObjective, NeighbourObjective, target_links
from runner.tasks.probes import k_means
from runner.tasks.splits import SplitChoice, choose_split, is_published, part_names
from runner.tasks.targets import Answers
from runner.tasks.task import Outcome, Task, Writer
from runner.tasks.training import Embeddings, EncoderMaker, EncoderObjective


class Clustering(Task[EncoderObjective]):
    """NMI and ARI are taken on held-out nodes, whether or not labels trained the encoder."""

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        clusters: Annotated[int, Field(ge=2)] | None,
        supervised: bool | None,
        split: SplitChoice,
    ) -> None:
        self._seed, (self._links, self.notes) = seed, target_links(dataset)
        self._supervised = dataset.labels is not None if supervised is None else supervised
        self._known = None
        steps = []
        if dataset.labels:
            chosen, name = choose_split(dataset.labels, dataset.split, split, seed)
            self._known, self.has_fixed_split = (dataset.labels, chosen), is_published(name)
            clusters = clusters or len(dataset.labels.names)
            steps += [name, *["NMI and ARI of nodes with one label"] * dataset.labels.is_multi]
        elif self._supervised:
            raise IncompatibleError("This dataset has no labels. Use task.supervised=false.")

        self.training_data = dataset.for_training(self._known[1].train if self._known else None)
        if clusters is None:
            raise UserError("This dataset has no classes to count. Set task.clusters.")
        if clusters > dataset.target_count:
            raise UserError(f"task.clusters={clusters} exceeds the {dataset.target_count} nodes.")
        self._clusters = clusters
        self.protocol = "; ".join([*steps, f"k-means with {clusters} clusters"])

    def objective(self, make_encoder: EncoderMaker, view: View) -> EncoderObjective:
        if self._known and self._supervised:
            answers, split = Answers.of_labels(self._known[0]), self._known[1]
            train, val = (Answered(view, nodes, answers.truth[nodes]) for nodes in split[:2])
            target = answers.target(split.train)
            return LabelObjective(make_encoder, target, train, val, embeddings=True)
        return NeighbourObjective(make_encoder, view, self._links)

    def probe(self, embeddings: Embeddings) -> Outcome:
        data = self.training_data
        nearest = k_means(embeddings[data.target].numpy(), self._clusters, self._seed)
        found = nearest(embeddings[data.target].numpy())
        known: Columns = {}
        val: dict[str, float] = {}
        test: dict[str, float] = {}
        if self._known:
            labels, split = self._known
            truth = labels.sole()
            for scores, nodes in (val, split.val), (test, split.test):
                if len(nodes := nodes[truth[nodes] != UNLABELLED]):
                    scores |= agreement_scores(truth[nodes], found[nodes])
            known = {"split": part_names(data.target_count, split), "label": labels.as_text()}
        if self._links.nnz:
            test["modularity"] = modularity(self._links, found)

        def readout(graph: Dataset, z: Embeddings) -> Writer:
            columns: Columns = {"id": graph.target_ids, "cluster": nearest(z[graph.target].numpy())}
            return table(columns | (known if graph.graph is data.graph else {}))

        files = {"predictions.csv": readout(data, embeddings)} | embedding_files(data, embeddings)
        return Outcome(val, test, files, readout)
