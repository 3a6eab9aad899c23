"""The channels' part of `kibitz check`. It posts nothing."""

from contextlib import closing
from dataclasses import dataclass

from bot.channels.base import ChannelError, Confirm, contained
from bot.channels.hooks import Hook
from bot.channels.roster import Roster
from bot.context import Bot


@dataclass(frozen=True)
class Finding:
    channel: str
    ok: bool
    message: str


def check_channels(bot: Bot, confirm: Confirm) -> list[Finding]:
    """`confirm` is asked before an account's bot flag is set. The store is not needed."""
    findings = []
    with Roster(bot.agenda) as roster:
        for channel in roster:
            try:
                with contained():
                    findings.append(Finding(channel.name, True, channel.check(confirm)))
            except ChannelError as error:
                findings.append(Finding(channel.name, False, str(error)))
    if bot.agenda.notify:
        try:
            with closing(Hook(bot.agenda.notify)) as hook:
                hook.url()
            findings.append(Finding("notify", True, "its address is set"))
        except ChannelError as error:
            findings.append(Finding("notify", False, str(error)))
    return findings
