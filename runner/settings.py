"""The composed configuration, checked: a misspelt key or a wrong type is an error."""

import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
)

from hydra.errors import InstantiationException
from hydra.utils import get_object
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    create_model,
)

from runner.errors import UnknownSettingError, UserError, suggest

Seed = Annotated[int, Field(ge=0, lt=2**31)]
type _Fanout = PositiveInt | Literal["all", -1]
type Fanouts = _Fanout | list[_Fanout] | None
_OPTIONAL = "split_seed", "train.fanouts", "task.inductive", "model.input_dropout", "model.head"


class Section(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, frozen=True, allow_inf_nan=False, arbitrary_types_allowed=True
    )


class TrainSettings(Section):
    epochs: NonNegativeInt
    lr: PositiveFloat
    weight_decay: NonNegativeFloat
    patience: PositiveInt | None
    monitor: str
    batch_size: PositiveInt | None
    fanouts: Fanouts = None
    probe_each_epoch: bool = False


class WandbSettings(Section):
    mode: Literal["offline", "online", "disabled"]
    project: str
    entity: str | None


class RecordSettings(Section):
    """What it takes to record a run, even one whose other settings are wrong."""

    seed: Seed
    output_dir: str | int
    resume: bool
    metric: str | None = None
    wandb: WandbSettings

    @property
    def output_path(self) -> Path:
        return Path(str(self.output_dir)).expanduser().absolute()


class Settings(RecordSettings):
    split_seed: Seed | None = None
    device: str
    threads: PositiveInt | None
    view: str
    train: TrainSettings
    model: dict[str, Any]
    dataset: dict[str, Any]
    task: dict[str, Any]


def without_unused(config: Mapping[str, Any], section: str = "") -> dict[str, Any]:
    """Without the optional settings that are off, so it equals that of a run from before them."""
    return {
        key: without_unused(value, f"{key}.") if isinstance(value, Mapping) else value
        for key, value in config.items()
        if section + str(key) not in _OPTIONAL or not (value is None or value is False)
    }


def check[Checked: BaseModel](
    schema: type[Checked], values: Mapping[str, Any], section: str = ""
) -> Checked:
    try:
        return schema.model_validate(values)
    except ValidationError as error:
        raise _explained(error, schema, values, section) from error


def bind(section: str, values: Mapping[str, Any], *supplied: str) -> partial[Any]:
    """The section's `_target_` with its settings checked against its annotations and filled in.

    The `supplied` parameters are left for the caller.
    """
    arguments = {key: value for key, value in values.items() if key not in ("_target_", "about")}
    target = locate(section, values.get("_target_"))
    function = target.__init__ if inspect.isclass(target) else target
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {}
    for parameter in inspect.signature(target).parameters.values():
        if parameter.name in supplied:
            continue
        hint = hints.get(parameter.name, Any)
        if get_origin(hint) is Unpack:
            options = get_type_hints(get_args(hint)[0], include_extras=True)
            fields |= {
                name: (get_args(kind)[0], None) if get_origin(kind) is NotRequired else (kind, ...)
                for name, kind in options.items()
            }
        elif parameter.kind is parameter.VAR_KEYWORD:
            fields = dict.fromkeys(arguments, (hint, ...)) | fields
        else:
            required = parameter.default is parameter.empty
            fields[parameter.name] = hint, ... if required else parameter.default
    schema = create_model(section, __base__=Section, **fields)
    return partial(target, **dict(check(schema, arguments, section)))


def locate(section: str, path: object) -> Any:
    if not isinstance(path, str):
        raise UserError(f"{section}._target_ must name a Python class or function.")
    try:
        return get_object(path)
    except (ImportError, ValueError, InstantiationException) as error:
        if isinstance(error.__cause__, UserError):
            raise error.__cause__ from None
        raise UserError(
            f"Cannot import {section}._target_={path}: {error.__cause__ or error}"
        ) from error


def _explained(
    error: ValidationError, schema: type[BaseModel], values: Mapping[str, Any], section: str
) -> UserError:
    problems = error.errors()
    # A misspelt key also leaves the right one missing, and is the more useful of the two to hear.
    problem = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
    path, value = [section] if section else [], values
    for step in problem["loc"]:
        if not isinstance(value, Mapping):
            break  # what follows is a list index or the name of a union's member
        path.append(str(step))
        value = value.get(str(step), {})
    key = ".".join(path)
    if problem["type"] == "extra_forbidden":
        for parent in problem["loc"][:-1]:
            schema = schema.model_fields[str(parent)].annotation  # type: ignore[assignment]
        return UnknownSettingError(key, suggest(path[-1], getattr(schema, "model_fields", ())))
    if problem["type"] == "missing":
        return UserError(f"The setting {key} is missing or incomplete.")
    depth = len(path) - bool(section)
    wanted = dict.fromkeys(
        p["msg"].removeprefix("Input should be ").removeprefix("Value error, ")
        for p in problems
        if p["loc"][:depth] == problem["loc"][:depth]
    )
    return UserError(f"Invalid {key}={value!r}: expected {', or '.join(wanted)}.")
