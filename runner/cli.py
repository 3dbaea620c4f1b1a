"""The command line: picks the command, and turns a user's mistake into a short message."""

import argparse
import logging
import signal
from collections.abc import Sequence
from pathlib import Path

from runner import __version__, overrides, terminal
from runner.catalogue import Catalogue
from runner.config_errors import explaining_config_errors
from runner.dgl_guard import install_dgl
from runner.display import print_table
from runner.errors import UserError, suggest

_HELP = """\
Train and score graph-learning methods.

usage:
  python -m runner [key=value ...]             one run (by default, GCN on the karate club)
  python -m runner -m [key=a,b ...]            a sweep over every combination
  python -m runner tune model=... dataset=... [trials=N] [jobs=N] [space=FILE]
                                               search for settings, then score them on new seeds
  python -m runner report [DIR] [model=a,b ...] [metric=NAME]
                                               compare runs: CSV, Markdown, LaTeX and HTML
  python -m runner list                        the models, datasets and tasks
  python -m runner describe dataset=...        a graph's profile, and what can run on it
  python -m runner predict [run=DIR] [pairs=FILE | top=K] [dataset.edges=NEW ...] [output=FILE]
                                               labels, scores or new links, by the latest run or DIR
  python -m runner reproduce [NAME ...] [--quick] [--pin] [key=value ...]
                                               check paper numbers; --pin sets the bar at today's
  python -m runner install-dgl                 once, after `pip install`, which cannot fetch DGL
examples:
  python -m runner model=han dataset=dblp
  python -m runner model=han dataset=dblp task=clustering seed=1 train.epochs=50
  python -m runner dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv
  python -m runner model=node2vec task=embedding dataset=files dataset.edges=edges.csv
  python -m runner -m model=gcn,gat dataset=cora seed=0,1,2
  python -m runner -m model=gcn,gat dataset=cora 'seed=range(10)' hydra/launcher=joblib

common keys:
  model, dataset, task, seed, device, threads, output_dir, resume, view
  model.dim, model.layers, model.dropout, model.heads
  model.walks, model.walk_length, model.window, model.p, model.q
  train.epochs, train.lr, train.weight_decay, train.patience, train.monitor
  train.batch_size, train.fanouts (sampled neighbours, for large graphs)
  wandb.mode (offline unless you say online), wandb.project, wandb.entity

options:
  --cfg job          print every setting that these arguments give, and stop
  --config-dir DIR   also look in DIR for model/, dataset/, task/, tuned/, search/ and paper/
  --settings FILE    take `key: value` lines from a YAML file, such as the one that tune writes
  --hydra-help       Hydra's own options
  --version

environment:
  RUNNER_CACHE         where downloads are kept
  RUNNER_DATA_MIRROR   a folder or URL that stands in for https://raw.githubusercontent.com/
  RUNNER_MEMORY_GB     the most memory that a process may take
"""
_log = logging.getLogger("runner")


def main(arguments: Sequence[str]) -> int:
    terminal.show_messages()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return 0 if _dispatch(arguments) else 1
    except (UserError, OSError) as error:
        _log.error("%s", error)
        return 1
    except KeyboardInterrupt:
        _log.error("Interrupted. Finished runs are kept. Add resume=true to go on from here.")
        return 130


def _dispatch(arguments: Sequence[str]) -> bool:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, usage="see --help")
    parser.add_argument("--help", "-h", action="store_true")
    parser.add_argument("--version", action="version", version=__version__)
    parser.add_argument("--config-dir", "-cd", type=Path)
    parser.add_argument("--settings", type=Path)
    options, rest = parser.parse_known_args(arguments)
    if options.help:
        print(_HELP, end="")
        return True
    if rest[:1] == ["install-dgl"]:
        return install_dgl()

    catalogue = Catalogue(options.config_dir)
    catalogue.refuse_hidden_files()
    with explaining_config_errors(catalogue):
        if options.settings:
            rest += overrides.from_file(options.settings, rest)
        match rest:
            case ["report", *filters]:
                from runner.report.command import report

                report(filters, catalogue)
                return True
            case ["tune", *settings]:
                from runner.tuning.command import tune

                return tune(settings, catalogue)
            case ["list", *_]:
                for table in catalogue.tables():
                    print_table(table)
                return True
            case ["reproduce", *claim_arguments]:
                from runner.reproduce import reproduce

                return reproduce(claim_arguments, catalogue)
            case ["predict", *settings]:
                from runner.predict import predict

                predict(settings, catalogue)
                return True
            case ["describe", *settings]:
                from runner.describe import describe

                describe(settings, catalogue)
                return True
            case [word, *_] if word.isalpha():
                hint = suggest(word, ["describe", "list", "predict", "report", "reproduce", "tune"])
                raise UserError(f"{word} is neither a key=value setting nor a command. {hint}")
        from runner.launch import launch

        return launch(rest, catalogue)
