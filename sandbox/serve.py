"""`python -m sandbox.serve`. The command scores what it serves, so its code is in `eval`."""

import sys

from eval.serve import main

if __name__ == "__main__":
    sys.exit(main())
