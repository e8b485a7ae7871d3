"""Runs a command on hosts that soon take a silent one for dead."""

import runpy
import sys

from models.parallel import cluster

cluster._HEARTBEAT_SECONDS = 6
cluster._FAILURE_SECONDS = 2
del sys.argv[0]
runpy.run_module(sys.argv[0], run_name="__main__")
