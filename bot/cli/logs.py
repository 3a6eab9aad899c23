"""What a running bot tells its operator."""

import logging

from bot.cli.output import err, out


class _Terminal(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            style = "red" if record.levelno >= logging.ERROR else "yellow"
            err.print(self.format(record), style=style, soft_wrap=True)
        else:
            out.print(self.format(record), soft_wrap=True)


def show_activity(*, timed: bool) -> None:
    """Libraries are heard only when they fail: their chatter names URLs, which can be secrets."""
    handler = _Terminal()
    layout = "%(asctime)s %(message)s" if timed else "%(message)s"
    handler.setFormatter(logging.Formatter(layout, "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(logging.INFO)
