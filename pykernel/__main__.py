"""`python -m pykernel`."""

import sys

from pykernel.cli import main

if __name__ == "__main__":
    sys.exit(main())
