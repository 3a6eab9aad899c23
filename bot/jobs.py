"""The two jobs that a bot repeats. Both are safe to run twice, or in two processes at once."""

import logging
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from bot.context import Bot
from bot.delivery.outbox import deliver
from bot.drafting import OnProgress, Tally, handle_new_articles
from bot.errors import OPERATOR_ERRORS
from bot.feeds.links import shown
from bot.feeds.polling import poll
from bot.mentions.answering import answer_mentions
from bot.picks import draft_pick, due_time
from bot.store.drafts import DraftRow

log = logging.getLogger(__name__)

MAX_FAILURES_LISTED = 10


@dataclass
class Shift:
    """A run of jobs, in which one agenda's trouble does not stop another's work."""

    dry_run: bool = False
    on_progress: OnProgress | None = None
    drafts: list[DraftRow] = field(default_factory=list)
    troubles: list[Exception] = field(default_factory=list)

    def sweep(
        self,
        bots: Sequence[Bot],
        fresh_for: timedelta = timedelta(0),
        share: tuple[int, int] = (0, 1),
    ) -> None:
        """Poll and draft. `share` is part i of n of the feeds, for one of several workers."""
        now = datetime.now(UTC)
        feeds = [[url for url in bot.agenda.feeds if _in_share(url, *share)] for bot in bots]
        with self._surviving("Polling"):
            summary = poll(
                bots[0].db, (url for urls in feeds for url in urls), now, fresh_for=fresh_for
            )
            for url, cause in list(summary.failed.items())[:MAX_FAILURES_LISTED]:
                log.warning("%s: %s", shown(url), cause)
            if len(summary.failed) > MAX_FAILURES_LISTED:
                log.warning("%d feeds failed. `kibitz status` lists them.", len(summary.failed))
        for bot, urls in zip(bots, feeds, strict=True):
            with self._surviving(bot.agenda.name):
                tally = handle_new_articles(_repeatable(bot), urls, now, self.on_progress)
                self.drafts += tally.drafts
                if urls:
                    log.info("%s: %s", bot.agenda.name, _summarise(tally))

    def tend(self, bot: Bot) -> None:
        """Draft a pick that is due, answer mentions, and publish."""
        name, bot = bot.agenda.name, _repeatable(bot)
        now = datetime.now(UTC)
        with self._surviving(name, occasion=due_time(bot.agenda, now)):
            if pick := draft_pick(bot, now):
                self.drafts.append(pick)
                log.info("%s: draft %d is a pick, %s.", name, pick.id, pick.topic)
        for step in (answer_mentions, deliver):
            with self._surviving(name):
                for event in step(bot, datetime.now(UTC), self.dry_run):
                    level = logging.WARNING if event.is_problem else logging.INFO
                    log.log(level, "%s: %s", name, event)

    @contextmanager
    def _surviving(self, subject: str, occasion: datetime | None = None) -> Iterator[None]:
        try:
            yield
        except OPERATOR_ERRORS as error:
            self.troubles.append(error)
            if occasion:
                _report_once(subject, str(error), occasion)
            else:
                log.error("%s: %s", subject, error)
        except Exception as error:
            self.troubles.append(error)
            log.exception("%s: a fault in Kibitz stopped this step.", subject)


@lru_cache(maxsize=1024)
def _report_once(subject: str, problem: str, _occasion: datetime) -> None:
    """A pick is tried at every tick for hours, in case the operator mends the cause."""
    log.error("%s: %s", subject, problem)


def _repeatable(bot: Bot) -> Bot:
    """Wording depends on its occasion alone, so a dry run shows the words of the real one."""
    return bot if bot.seed is not None else replace(bot, seed=zlib.crc32(bot.agenda.key.encode()))


def _in_share(url: str, part: int, parts: int) -> bool:
    return zlib.crc32(url.encode()) % parts == part


def _summarise(tally: Tally) -> str:
    total = tally.outcomes.total()
    if not total:
        return "no new articles."
    counts = ", ".join(f"{count:,} {outcome}" for outcome, count in tally.outcomes.most_common())
    return f"{total:,} new {'article' if total == 1 else 'articles'}: {counts}."
