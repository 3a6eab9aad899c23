"""The agendas that a process runs, kept up to date with their files."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from agendas.errors import AgendaError
from agendas.loading import load_agenda
from bot.context import Bot
from bot.runner import ActionRunner
from bot.store.database import Database

log = logging.getLogger(__name__)


class Roster:
    def __init__(
        self,
        paths: Sequence[Path],
        runner: ActionRunner,
        database: Database,
        seed: int | None = None,
    ) -> None:
        self.runner, self.database, self.seed = runner, database, seed
        self._lock = threading.Lock()
        self._versions = {path.absolute(): _version(path) for path in paths}
        self._bots: dict[Path, Bot] = {}
        self.mistakes: dict[str, str] = {}  # in the latest edit, by the agenda's key
        for path in paths:
            self._load(path)

    def bots(self) -> list[Bot]:
        return list(self.by_path().values())

    def by_path(self) -> dict[Path, Bot]:
        """An edited agenda takes effect here. A broken one is reported once, and the old serves."""
        with self._lock:
            for path, known in self._versions.items():
                if (current := _version(path)) != known:
                    self._versions[path] = current
                    key = self._bots[path].agenda.key
                    self.mistakes.pop(key, None)
                    try:
                        self._load(path)
                        log.info("%s was read again.", path)
                    except AgendaError as error:
                        self.mistakes[key] = str(error)
                        log.warning("%s\nThe agenda stays as it was before this edit.", error)
            return dict(self._bots)

    def _load(self, path: Path) -> None:
        agenda = load_agenda(path)
        for other, bot in self._bots.items():
            if other != path.absolute() and bot.agenda.key == agenda.key:
                raise AgendaError(f"{path}: {other} has the same `name`. Give each its own.")
        self._bots[path.absolute()] = Bot(agenda, self.runner, self.database, self.seed)


def _version(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
