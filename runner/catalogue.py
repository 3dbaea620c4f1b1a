"""The models, datasets, tasks and claims on offer, read from their YAML files without torch."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml

from runner.errors import UserError
from runner.settings import Section, check

BUILT_IN = Path(__file__).parent / "conf"
GROUPS = ("model", "dataset", "task")
Reads = Literal[
    "features", "graph", "links", "bipartite_links", "metapaths", "metapath_links", "relations",
    "relation_links", "signs", "snapshots", "snapshot_links", "edge_features",
    "edges", "series",
]  # fmt: skip


class ModelDeclaration(Section):
    """A model's `about` block. The last three decide which view of the data it is given."""

    summary: str = ""
    paper: str = ""
    reads: Reads = "graph"
    weights: bool = False  # whether it uses them; only views without features can hold any
    direction: bool = True

    @classmethod
    def of(cls, model: Mapping[str, Any]) -> ModelDeclaration:
        return check(cls, model.get("about", {}), "model.about")


@dataclass(frozen=True)
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Catalogue:
    config_dir: Path | None = None  # the user's own, searched after ours

    def __post_init__(self) -> None:
        if self.config_dir and not self.config_dir.is_dir():
            raise UserError(f"--config-dir {self.config_dir} is not a folder.")

    def files(self, group: str) -> dict[str, Path]:
        folders = [self.config_dir, BUILT_IN] if self.config_dir else [BUILT_IN]
        found = {path.stem: path for top in folders for path in (top / group).glob("*.yaml")}
        return dict(sorted(found.items()))

    def options(self, group: str) -> dict[str, dict[str, Any]]:
        """Each option's settings, whether or not its file also sets keys of other groups."""
        contents = {name: read_yaml(path) for name, path in self.files(group).items()}
        return {
            name: content if "_target_" in content else content.get(group, content)
            for name, content in contents.items()
        }

    def refuse_hidden_files(self) -> None:
        """Hydra would silently use our file in place of a user's file of the same name."""
        if self.config_dir is None:
            return
        for ours in BUILT_IN.glob("*/**/*.yaml"):
            theirs = self.config_dir / ours.relative_to(BUILT_IN)
            if theirs.exists() and theirs.read_bytes() != ours.read_bytes():
                raise UserError(f"{theirs} is hidden by a built-in file of that name. Rename it.")

    def tables(self) -> list[Table]:
        models = []
        for name, model in self.options("model").items():
            about = ModelDeclaration.of(model)
            reads = [
                about.reads,
                *["weights"] * about.weights,
                *["undirected"] * (not about.direction),
            ]
            models.append([name, about.summary, ", ".join(reads), about.paper])
        datasets = [
            [name, *_about(data, "summary", "kind"), _origin(data)]
            for name, data in self.options("dataset").items()
        ]
        tasks = [
            [name, *_about(task, "summary", "metrics")]
            for name, task in self.options("task").items()
        ]
        return [
            Table("Models", ["model", "method", "reads", "paper"], models),
            Table("Datasets", ["dataset", "contents", "kind", "source"], datasets),
            Table("Tasks", ["task", "goal", "metrics"], tasks),
        ]


def read_yaml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise UserError(f"There is no file {path.absolute()}.")
    try:
        content = yaml.load(path.read_bytes(), yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise UserError(f"{path} must hold `key: value` lines.")
    return content


def _origin(dataset: Mapping[str, Any]) -> str:
    return "download" if "source" in dataset else "your files" if "edges" in dataset else "embedded"


def _about(option: Mapping[str, Any], *keys: str) -> list[str]:
    return [str(option.get("about", {}).get(key, "")) for key in keys]
