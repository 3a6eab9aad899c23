"""What every channel does, and the three ways in which a send can go wrong."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Generic, TypeVar

from agendas.channels import NamedSettings
from agendas.schema import Agenda
from bot.errors import BotError

Payload = dict[str, Any]
Confirm = Callable[[str], bool]
Settings = TypeVar("Settings", bound=NamedSettings, covariant=True)

TIMEOUT_SECONDS = 15.0
UNTIL_RESUMED = timedelta(days=36500)


class ChannelError(BotError):
    """Its message is stored and shown, so it never holds a secret."""


class UnavailableError(ChannelError):
    """Nothing was posted, and nothing can be for now."""

    def __init__(self, reason: str, wait: timedelta = timedelta()) -> None:
        super().__init__(reason)
        self.wait = wait


class RefusedError(ChannelError):
    """Nothing was posted, and the same request would be refused again."""


class UnknownResultError(ChannelError):
    """The request may or may not have taken effect."""


@contextmanager
def contained() -> Iterator[None]:
    """A library's surprise must not hold up other channels, and its message may hold a secret."""
    try:
        yield
    except BotError:
        raise
    except Exception as error:
        raise ChannelError(f"it failed unexpectedly ({type(error).__name__})") from None


@dataclass(frozen=True)
class Outgoing:
    """A draft as a channel sees it."""

    text: str
    own: frozenset[str] = frozenset()  # the tags, mentions and links that may be live
    id: int = 0
    key: str = ""
    url: str = ""
    title: str = ""
    story: str = ""
    reply_to: Payload | None = None  # a mention's `target`


@dataclass(frozen=True)
class Receipt:
    id: str = ""  # what `delete` needs
    url: str = ""


class Channel(ABC, Generic[Settings]):
    """Building one, measuring and composing are offline, and need no secret and no SDK."""

    def __init__(self, agenda: Agenda, settings: Settings, name: str, dry_run: bool) -> None:
        self.agenda, self.settings, self.name, self.dry_run = agenda, settings, name, dry_run

    @property
    def notice(self) -> str:
        """For platforms that have no bot flag."""
        return f"Automated post by {self.agenda.name}, a bot."

    @property
    @abstractmethod
    def address(self) -> str:
        """What tells it from others of its type. It may be a secret that was typed in full."""

    @abstractmethod
    def measure(self, post: Outgoing) -> tuple[int, int]:
        """The length and its limit, as the platform counts."""

    @abstractmethod
    def compose(self, post: Outgoing, now: datetime) -> Payload:
        """Exactly what `send` will send."""

    @abstractmethod
    def connect(self) -> None:
        """Make sure that posting is allowed, changing nothing on the platform."""

    @abstractmethod
    def send(self, payload: Payload) -> Receipt: ...

    @property
    def recoverable(self) -> bool:
        """Whether a send of unknown result can be settled without the operator."""
        return False

    def find(self, payload: Payload, since: datetime, others: Collection[str]) -> Receipt | None:
        """Look for an earlier send. `others` are the ids of posts that belong to other drafts."""
        return None

    @property
    def settling_time(self) -> timedelta:
        """How long after a send its absence proves nothing."""
        return timedelta()

    def delete(self, post_id: str) -> None:
        raise RefusedError("this kind of channel cannot delete, so remove the post at its end")

    def check(self, confirm: Confirm) -> str:
        """What `kibitz check` says of a channel that is ready."""
        self.connect()
        return "its address is set; nothing was sent to test it"

    def close(self) -> None:
        return None
