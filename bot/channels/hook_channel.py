"""What the webhook, Discord and Slack channels share."""

from datetime import timedelta
from functools import cached_property
from typing import TypeVar

from agendas.channels import DiscordSettings, SlackSettings, WebhookSettings
from bot.channels.base import Channel
from bot.channels.hooks import Hook

Settings = TypeVar("Settings", bound=DiscordSettings | SlackSettings | WebhookSettings)


class HookChannel(Channel[Settings]):
    wait_if_rejected = timedelta()

    @cached_property
    def hook(self) -> Hook:
        return Hook(self.settings.url, self.wait_if_rejected)

    @property
    def address(self) -> str:
        return self.settings.url.root

    def connect(self) -> None:
        self.hook.url()

    def close(self) -> None:
        self.hook.close()
