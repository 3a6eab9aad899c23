"""Channels on which people can tag the bot."""

from abc import abstractmethod
from dataclasses import dataclass
from datetime import datetime

from bot.channels.base import Channel, Confirm, Payload, Settings, UnavailableError


@dataclass(frozen=True)
class Mention:
    id: str
    url: str
    person: str  # the same under any change of name
    name: str  # as the operator knows them
    text: str  # plain, with its links written out in full
    created_at: datetime
    target: Payload  # what a reply needs
    tagged: bool  # false for a reply that does not name the bot
    by_self: bool
    by_bot: bool
    bio: str
    has_attachment: bool  # a quoted post, a link card or a picture
    content_warning: str = ""


class SocialChannel(Channel[Settings]):
    """It posts only from an account that the platform shows as a bot."""

    _flag_seen = False

    @property
    def recoverable(self) -> bool:
        return True

    @abstractmethod
    def account_name(self) -> str: ...

    @abstractmethod
    def has_bot_flag(self) -> bool: ...

    @abstractmethod
    def set_bot_flag(self) -> None: ...

    @abstractmethod
    def mentions(self, cursor: str) -> tuple[list[Mention], str]:
        """Those after `cursor`, oldest first, and the next cursor. Some may come twice."""

    @abstractmethod
    def thread_of(self, mention: Mention) -> str:
        """The id of the post that began its thread."""

    def connect(self) -> None:
        self._flag_seen = self._flag_seen or self.has_bot_flag()
        if not self._flag_seen:
            raise UnavailableError(
                f"{self.account_name()} is not marked as a bot, so Kibitz will not post from it. "
                "`kibitz check` offers to mark it"
            )

    def check(self, confirm: Confirm) -> str:
        if not self.has_bot_flag() and confirm(f"Mark {self.account_name()} as a bot?"):
            self.set_bot_flag()
        self.connect()
        return f"logged in as {self.account_name()}, which is marked as a bot"
