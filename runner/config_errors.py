"""Hydra's and OmegaConf's errors, retold as a cause and a fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import yaml
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from runner.catalogue import GROUPS, Catalogue
from runner.errors import UserError, suggest


@contextmanager
def explaining_config_errors(catalogue: Catalogue) -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        raise UserError(_retell(error, catalogue)) from error


def _retell(error: Exception, catalogue: Catalogue) -> str:
    if isinstance(error, MissingConfigException):
        group, _, name = (error.missing_cfg_file or "").partition("/")
        if group in GROUPS:
            return f"Unknown {group} {name}. {suggest(name, catalogue.files(group))}"
        wanted = re.match("launcher/(joblib|submitit|ray)", name)
        if wanted and not any(option.startswith(wanted[1]) for option in error.options or ()):
            return f"That launcher is not installed. In the clone: pip install '.[{wanted[1]}]'"
    if isinstance(error, OverrideParseException):
        key, _, value = error.override.partition("=")
        return (
            f"Cannot read {error.override}: settings are written key=value.\n"
            f"Quote a value with spaces, accents or signs twice: \"{key}='{value or '...'}'\""
        )
    if isinstance(error, yaml.YAMLError):
        return f"A config file is not valid YAML: {' '.join(str(error).split())}"
    if ambiguous := re.match("Ambiguous value for argument '(.*)'", str(error)):
        return f"{ambiguous[1]} has several values. Add -m to sweep, or write [a,b] for a list."
    if unknown := re.match(r"Could not override '(.*)'\.\nTo append", str(error)):
        if unknown[1] in ("dataset.edges", "dataset.nodes", "dataset.graphs", "dataset.series"):
            return f"{unknown[1]} is a setting for your own files. Add dataset=files."
        section = getattr(error.__cause__, "parent_node", None)
        known = map(str, section) if isinstance(section, DictConfig) else ()
        choices = [key for key in known if key not in ("_target_", "about", "hydra")]
        misspelt = str(getattr(error.__cause__, "key", unknown[1]))
        return f"Unknown setting {unknown[1]}. {suggest(misspelt, choices)}"
    return "\n".join(str(error).strip().splitlines()[:2])
