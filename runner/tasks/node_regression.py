"""Predict a number for each target node, from those of some."""

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.tasks.node_task import NodeTask
from runner.tasks.splits import SplitChoice, choose_split
from runner.tasks.targets import Answers


class NodeRegression(NodeTask):
    def __init__(
        self, dataset: Dataset, seed: int, *, split: SplitChoice, inductive: bool = False
    ) -> None:
        if dataset.values is None:
            raise IncompatibleError(
                "This dataset has no number to predict for its nodes.\n"
                "In your own nodes, the label column must hold one number or a blank in each row."
            )
        answers = Answers.of_values(dataset.values)
        chosen = choose_split(answers.strata, dataset.split, split, seed)
        super().__init__(dataset, answers, chosen, inductive)
