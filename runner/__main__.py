import gc
import sys

from runner.allocation import tune_allocation

tune_allocation()

from runner.cli import main  # noqa: E402 (importing is faster once that is done)

status = main(sys.argv[1:])
gc.freeze()  # or the interpreter spends half a second collecting torch's modules as it exits
sys.exit(status)
