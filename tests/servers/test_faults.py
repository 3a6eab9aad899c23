"""Two processes send 200 drafts to five channels that misbehave, and are killed 50 times."""

import multiprocessing
import random
import re
import time
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta

import feedparser
import pytest

from bot.channels import base
from bot.channels.mastodon import MastodonChannel
from bot.delivery import controls, pacing
from bot.delivery.controls import Settlement
from bot.delivery.outbox import deliver
from bot.delivery.overview import overview
from bot.store.database import Database
from tests.bot.publishing import fakes
from tests.bot.publishing.drafting import add_draft, bot_with, now, statuses

pytestmark = pytest.mark.servers

DRAFTS, KILLS, FAULT_RATE = 200, 50, 0.15
FAULTS = (429, 500, "late", "timeout after success", "500 after success", "hang-up after success")
# Real waits are minutes long. These keep their order: timeout < a late post's arrival < settling.
TIMEOUT, STALL, SETTLING = 0.5, 0.8, timedelta(seconds=4)
DEADLINE = 400


def work(channels, busy_since):
    base.TIMEOUT_SECONDS, MastodonChannel.settling_time = TIMEOUT, SETTLING
    pacing.IMMEDIATE_RETRIES = 1000
    bot = bot_with(Database.open(), *channels)
    while True:
        busy_since.value = time.monotonic()
        deliver(bot, now())
        busy_since.value = float("inf")
        time.sleep(0.05)


class Worker:
    """Forked from a process that has done the imports, so that a restart is cheap."""

    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        [__name__, "bot.channels.bluesky_api", "bot.channels.mastodon_api"]
    )

    def __init__(self, channels):
        self.channels, self.busy_since = channels, self.context.RawValue("d", float("inf"))
        self.start()

    def start(self):
        self.busy_since.value = float("inf")
        self.process = self.context.Process(target=work, args=(self.channels, self.busy_since))
        self.process.start()

    def close(self):
        self.process.kill()
        self.process.join()
        assert self.process.exitcode == -9, "it died by itself"


def numbers_in(texts):
    return Counter(int(re.search(r"Post (\d+)", text)[1]) for text in texts)


def settle_as_an_operator(bot, discord, held_since):
    """Discord cannot be asked, so a person looks at the channel, a little later."""
    held = [row for row in overview(bot, now()).stuck if row.state == "held"]
    assert {row.channel for row in held} <= {"discord"}
    for row in held:
        if (
            time.monotonic()
            - held_since.setdefault((row.draft_id, row.attempted_at), time.monotonic())
            > 3
        ):
            there = row.draft_id in numbers_in(list(discord.texts))
            controls.settle(bot, row.draft_id, Settlement.SENT if there else Settlement.RESEND)


def test_no_post_is_lost_or_doubled(db, tmp_path):
    rng, began, held_since = random.Random(7), time.monotonic(), {}
    with ExitStack() as stack:
        kinds = (fakes.FakeMastodon, fakes.FakeBluesky, fakes.FakeHook, fakes.FakeDiscord)
        servers = [stack.enter_context(closing(kind())) for kind in kinds]
        for server in servers:
            server.stall, server.wait = STALL, 1
            server.faults = [
                rng.choice(FAULTS) if rng.random() < FAULT_RATE else None for _ in range(DRAFTS)
            ]
        injected = Counter(fault for server in servers for fault in server.faults if fault)
        channels = [
            *(server.settings for server in servers),
            {"type": "atom", "path": tmp_path / "a.xml"},
        ]
        bot = bot_with(db, *channels)
        numbers = [add_draft(bot, f"Post {n}.") for n in range(1, DRAFTS + 1)]
        workers = [stack.enter_context(closing(Worker(channels))) for _ in range(2)]

        # Kills are spread over the run by its progress, and hit the process that is sending.
        kill_at = sorted(rng.sample(range(1, len(servers) * DRAFTS - 40), KILLS))
        next_look = 0
        while time.monotonic() - began < DEADLINE:
            time.sleep(rng.uniform(0, 0.04))
            sender = min(workers, key=lambda worker: worker.busy_since.value)
            sending = time.monotonic() - sender.busy_since.value > 0.05
            if kill_at and sending and sum(len(s.posts) for s in servers) >= kill_at[0]:
                sender.close()
                sender.start()
                kill_at.pop(0)
            if time.monotonic() > next_look:
                next_look = time.monotonic() + 1
                settle_as_an_operator(bot, servers[-1], held_since)
                if set(statuses(bot)) == {"published"}:
                    break
        time.sleep(2 * STALL)  # for a late double to show itself

    assert statuses(bot) == ["published"] * DRAFTS
    assert not kill_at and not any(server.faults for server in servers)
    entries = [entry.title for entry in feedparser.parse(tmp_path / "a.xml").entries]
    for texts in (*(server.texts for server in servers), entries):
        assert numbers_in(texts) == Counter(numbers)
    print(
        f"\n{DRAFTS} drafts, {len(channels)} channels, {KILLS} kills, "
        f"{injected.total()} faults "
        f"{dict(injected)}, {len(held_since)} Discord sends held, "
        f"{time.monotonic() - began:.0f} s: "
        "none lost, none doubled"
    )
