"""/healthz and /metrics."""

import asyncio
from collections.abc import Iterator
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from sanic import Blueprint, HTTPResponse, Request, json, raw
from sqlalchemy import select

from agendas.content import Outcome
from bot.health import RECENT_ARTICLES, Health, health
from bot.roster import Roster
from bot.store.articles import FeedRow
from bot.store.database import Database, StoreError
from bot.store.drafts import DraftStatus

monitoring = Blueprint("monitoring")

# Each gauge's help, and its labels after `agenda`.
_GAUGES = {
    "drafts": ("Stored drafts.", ["status"]),
    "recent_articles": (f"Outcomes of the latest {RECENT_ARTICLES} articles.", ["outcome"]),
    "feeds": ("Feeds in the agenda.", []),
    "feeds_failing": ("Feeds that are failing or overdue.", []),
    "last_poll_timestamp_seconds": ("When a feed last answered, or 0.", []),
    "channel_up": ("0 while a channel has a problem.", ["channel"]),
    "sends_stuck": ("Sends that are held, refused or being retried.", []),
    "paused": ("1 while publishing is paused.", []),
}


class Metrics(Collector):
    """The gauges are read from the store, so they also show what other processes did."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self.registry = CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)
        self.requests = Histogram(
            "kibitz_http_request_duration_seconds",
            "Time taken to answer a request.",
            ["route", "status"],
            buckets=(0.025, 0.1, 0.5, 2.5, 10),
            registry=self.registry,
        )

    def collect(self) -> Iterator[GaugeMetricFamily]:
        families = {
            name: GaugeMetricFamily(f"kibitz_{name}", meaning, labels=["agenda", *labels])
            for name, (meaning, labels) in _GAUGES.items()
        }
        for bot in self._roster.bots():
            for name, labels, value in _samples(health(bot, datetime.now(UTC))):
                families[name].add_metric([bot.agenda.name, *labels], value)
        yield from families.values()


def _samples(found: Health) -> Iterator[tuple[str, list[str], float]]:
    for status in DraftStatus:
        yield "drafts", [status], found.drafts.get(status, 0)
    for outcome in Outcome:
        yield "recent_articles", [outcome], found.outcomes.get(outcome, 0)
    for channel, problem in found.outbox.channels.items():
        yield "channel_up", [channel], not problem
    polls = [feed.succeeded_at.timestamp() for feed in found.feeds if feed.succeeded_at]
    yield "last_poll_timestamp_seconds", [], max(polls, default=0)
    yield "feeds", [], len(found.feeds)
    yield "feeds_failing", [], sum(bool(feed.problem) for feed in found.feeds)
    yield "sends_stuck", [], len(found.outbox.stuck)
    yield "paused", [], found.outbox.paused_at is not None


@monitoring.get("/metrics")
async def metrics(request: Request) -> HTTPResponse:
    encode, content_type = choose_encoder(request.headers.get("accept", ""))
    body = await asyncio.to_thread(encode, request.app.ctx.metrics.registry)
    return raw(body, content_type=content_type)


@monitoring.get("/healthz", ctx_public=True)
@monitoring.head("/healthz", name="healthz_head", ctx_public=True)
async def healthz(request: Request) -> HTTPResponse:
    """Needs no login, so it says nothing of the agendas. A failing feed is no cause to restart."""
    checks = {
        "database": await asyncio.to_thread(_answers, request.app.ctx.roster.database),
        "scheduler": request.app.ctx.is_scheduling(),
    }
    sound = all(checks.values())
    return json({"status": "ok" if sound else "failing", **checks}, 200 if sound else 503)


def _answers(database: Database) -> bool:
    try:
        with database.reading() as session:
            session.scalar(select(FeedRow.id).limit(1))
    except StoreError:
        return False
    return True
