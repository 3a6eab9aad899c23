"""Parsing in a child process, under a cap on time and memory.

feedparser, trafilatura and libxml2 all have small inputs that take them hours, and no thread can
be stopped in the middle of one.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from bot.feeds.errors import FeedError

MAX_SECONDS = 15.0
MAX_MEMORY_BYTES = 1_000_000_000

Result = TypeVar("Result")

_idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
_inside = False


def confined(function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a module's function in a child. Whatever goes wrong there is a FeedError here."""
    if _inside:
        return function(*arguments)
    child = _free_child()
    assert child.stdin and child.stdout
    try:
        pickle.dump((function, arguments, MAX_SECONDS), child.stdin)
        child.stdin.flush()
        answer: Result | FeedError = pickle.load(child.stdout)
    except BaseException as error:
        _end(child)
        if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
            raise FeedError(f"parsing it ran past the limit of {MAX_SECONDS:g} seconds") from None
        raise
    _idle.put(child)
    if isinstance(answer, FeedError):
        raise answer
    return answer


def _free_child() -> subprocess.Popen[bytes]:
    with suppress(Empty):
        while (child := _idle.get_nowait()).poll() is not None:
            _end(child)
        return child
    # Not multiprocessing, which would run the caller's script again or fork its threads.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), child:
        child.kill()


@atexit.register
def _end_all() -> None:
    while not _idle.empty():
        _end(_idle.get())


def serve() -> None:
    """The child's loop. It ends when its parent does."""
    global _inside
    _inside = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    answers = sys.stdout.buffer
    with Path(os.devnull).open("w") as sys.stdout, suppress(EOFError, BrokenPipeError):
        while True:
            function, arguments, seconds = pickle.load(sys.stdin.buffer)
            # This watchdog needs no interpreter lock, so it fires in the middle of C code too.
            faulthandler.dump_traceback_later(seconds, exit=True, file=sys.stdout)
            try:
                answer = function(*arguments)
            except FeedError as error:
                answer = error
            except Exception as error:
                answer = FeedError(f"it could not be parsed ({type(error).__name__})")
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()
