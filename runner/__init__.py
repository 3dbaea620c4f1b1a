"""A config-driven experiment runner for graph learning."""

from runner.dgl_guard import prepare_dgl_import

__version__ = "0.1.0"

prepare_dgl_import()
