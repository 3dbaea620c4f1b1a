"""Which of the runner's messages a process shows."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_package = logging.getLogger("runner")


class _Terminal(logging.StreamHandler):  # type: ignore[type-arg]
    warnings_only = False

    def filter(self, record: logging.LogRecord) -> bool:
        return record.levelno == logging.WARNING or not self.warnings_only

    def format(self, record: logging.LogRecord) -> str:
        prefix = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        return prefix + record.getMessage()


def show_messages() -> None:
    handler = _Terminal(sys.stderr)
    handler.setLevel(logging.INFO)
    _package.handlers, _package.propagate = [handler], False
    _package.setLevel(logging.DEBUG)
    logging.getLogger("hydra.utils").disabled = True  # it logs the errors that it also raises


def shows_progress() -> bool:
    return not _Terminal.warnings_only


@contextmanager
def warnings_only() -> Iterator[None]:
    """For one of many jobs, whose outcome another part of the program tells in a line."""
    show_messages()
    _Terminal.warnings_only = True
    try:
        yield
    finally:
        _Terminal.warnings_only = False
