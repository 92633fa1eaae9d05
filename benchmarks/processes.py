"""Measuring a whole new Python process."""

import os
import subprocess
import sys
from pathlib import Path

# ru_maxrss would count what the parent held when it forked.
PEAK = "\nprint([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"


def output_of(*arguments: str | Path) -> bytes:
    # An editable install may have no bytecode yet, where pip compiled the peers'.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONUNBUFFERED": ""}
    root = Path(__file__).parent.parent
    return subprocess.check_output([sys.executable, *arguments], cwd=root, env=environment)


def run_python(code: str) -> str:
    """Runs the code, and gives its peak resident memory where the system tells it."""
    measured = sys.platform == "linux"
    output = output_of("-c", code + PEAK * measured)
    return f"{int(output.split()[-1]) / 1024:,.0f} MB" if measured else ""
