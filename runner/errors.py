"""Errors that are shown to the user as a message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Something the user can put right. The message names the cause and the fix."""


class IncompatibleError(UserError):
    """This model, dataset and task cannot work together. A sweep skips the job."""


class UnknownSettingError(UserError):
    def __init__(self, key: str, hint: str = "") -> None:
        super().__init__(key, hint)
        self.key, self.hint = key, hint

    def __str__(self) -> str:
        return f"Unknown setting {self.key}. {self.hint}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or lists them all."""
    ordered = sorted(choices)
    if close := get_close_matches(word, ordered, n=1, cutoff=0.7):
        return f"Did you mean {close[0]}?"
    return f"Choose from: {', '.join(ordered)}." if ordered else "There are none to choose from."
