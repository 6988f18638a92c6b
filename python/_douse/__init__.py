"""The native module of `douse`, and its command. Nothing here is part of the API."""

import signal
import sys

from . import native


def main() -> int:
    """Runs the `douse` command, and returns its exit status."""
    # Python's own handler would only note a Ctrl-C, for after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return native.command(sys.executable or None, ["douse", *sys.argv[1:]])
