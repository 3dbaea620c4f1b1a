import sys

from runner.allocation import tune_allocation
from runner.cli import main

tune_allocation()
sys.exit(main(sys.argv[1:]))
