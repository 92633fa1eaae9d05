"""A progress bar on standard error, for long work at a terminal."""

import sys
import time
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    from tqdm import tqdm

# Shorter work shows nothing, and so does not pay for importing tqdm.
QUIET_SECONDS = 0.5


class Progress:
    """A `progress(stage, done, total)` callback; close it to erase the bar."""

    def __init__(self, *, wanted: bool = True) -> None:
        self._visible = wanted and sys.stderr.isatty()
        self._quiet_until = time.monotonic() + QUIET_SECONDS
        self._stage = ""
        self._bar: tqdm[NoReturn] | None = None

    def __call__(self, stage: str, done: int, total: int | None = None) -> None:
        if not self._visible or time.monotonic() < self._quiet_until:
            return
        if self._bar is None or stage != self._stage:
            from tqdm import tqdm

            self.close()
            self._stage = stage
            self._bar = tqdm(desc=stage, initial=done, total=total, unit="", leave=False)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
