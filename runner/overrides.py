"""`key=value` arguments: reading them, and writing them as Hydra reads them."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString

from runner.catalogue import read_yaml
from runner.errors import UserError


def parse(words: Sequence[str]) -> list[Override]:
    return OverridesParser.create().parse_overrides(list(words))


def is_override(word: str) -> bool:
    return not word.startswith("-") and ("=" in word or word.startswith("~"))


def key_of(word: str) -> str:
    return word.partition("=")[0].lstrip("+~")


def value_of(override: Override) -> Any:
    if override.is_sweep_override():
        raise UserError(f"{override.input_line} has several values, where one is wanted.")
    return override.value()


def choices(override: Override) -> list[Any]:
    """The one value of a plain override, or each that it lists."""
    if not override.is_discrete_sweep():
        return [override.value()]
    return [x.text if isinstance(x, QuotedString) else x for x in override.sweep_iterator()]


def flattened(config: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """By the keys of the command line."""
    flat: dict[str, Any] = {}
    for key, value in config.items():
        is_section = isinstance(value, Mapping) and value
        flat |= flattened(value, f"{prefix}{key}.") if is_section else {f"{prefix}{key}": value}
    return flat


def written(settings: Mapping[str, Any]) -> list[str]:
    return [key if key[0] == "~" else f"{key}={for_hydra(x)}" for key, x in settings.items()]


def from_file(path: Path, later: Sequence[str]) -> list[str]:
    """A YAML file's `key: value` lines, without the keys that the later arguments set."""
    replaced = {key_of(word) for word in later if is_override(word)}
    words = written({str(key): value for key, value in read_yaml(path).items()})
    return [word for word in words if key_of(word) not in replaced]


def for_hydra(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{for_hydra(x)}" for key, x in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{','.join(map(for_hydra, value))}]"
    if isinstance(value, str | Path):
        if re.fullmatch(r"(?!(?:true|false|null|inf|nan)$)[a-z][a-z_0-9]*", str(value)):
            return str(value)
        return QuotedString(str(value).replace("${", r"\${"), Quote.single).with_quotes()
    return "null" if value is None else str(value)
