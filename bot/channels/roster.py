"""An agenda's channels, and finding one again after the agenda has been edited."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from typing import Any, Self

from agendas.schema import Agenda
from bot.channels.atom import AtomChannel
from bot.channels.base import Channel
from bot.channels.bluesky import BlueskyChannel
from bot.channels.discord import DiscordChannel
from bot.channels.mastodon import MastodonChannel
from bot.channels.slack import SlackChannel
from bot.channels.webhook import WebhookChannel

AnyChannel = Channel[Any]

_TYPES: dict[str, type[AnyChannel]] = {
    "atom": AtomChannel,
    "bluesky": BlueskyChannel,
    "discord": DiscordChannel,
    "mastodon": MastodonChannel,
    "slack": SlackChannel,
    "webhook": WebhookChannel,
}


def destination_of(channel: AnyChannel) -> str:
    """What is stored to recognise a channel, whatever its name or place in the list."""
    digest = hashlib.blake2b(channel.address.encode(), digest_size=6).hexdigest()
    return f"{channel.settings.type}:{digest}"


class Roster:
    def __init__(self, agenda: Agenda, dry_run: bool = False) -> None:
        self._by_destination: dict[str, AnyChannel] = {}  # so one listed twice posts once
        for settings in agenda.channels:
            name = settings.name or settings.type
            channel = _TYPES[settings.type](agenda, settings, name, dry_run)
            self._by_destination.setdefault(destination_of(channel), channel)
        uses, numbers = Counter(channel.name for channel in self), Counter[str]()
        self._by_name = {channel.name: channel for channel in self if uses[channel.name] == 1}
        for channel in self:
            if uses[channel.name] > 1:
                numbers[channel.name] += 1
                channel.name += f"-{numbers[channel.name]}"

    def __iter__(self) -> Iterator[AnyChannel]:
        return iter(self._by_destination.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        for channel in self:
            channel.close()

    def find(self, destination: str, name: str) -> AnyChannel | None:
        """By its address or, if that was corrected, by a name that does not depend on order."""
        channel = self._by_destination.get(destination) or self._by_name.get(name)
        return channel if channel and destination.startswith(f"{channel.settings.type}:") else None
