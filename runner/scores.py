"""What is known of a score from its name."""

from collections.abc import Collection

from runner.errors import UserError, suggest

_ERRORS = ("loss", "rmse", "mae")
_LEADING = ("auc", "ndcg", "accuracy", "macro_f1", "nmi", "rmse")


def direction(name: str) -> int:
    """1 where higher is better, and -1 where lower is."""
    return -1 if name in _ERRORS else 1


def leading(names: Collection[str], asked: str | None = None) -> str:
    """The score that stands for a run, unless the user asked for another."""
    if asked and asked not in names:
        raise UserError(f"metric={asked} is not a score here. {suggest(asked, names)}")
    usual = (name for stem in _LEADING for name in names if name.partition("_at_")[0] == stem)
    return asked or next(usual, next(iter(names)))
