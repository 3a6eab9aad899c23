from bot.errors import BotError


class FeedError(BotError):
    """Why a feed or page could not be had. The message never holds a secret from its URL."""


class NotAFeedError(FeedError):
    """The bytes arrived, and are something else."""


class StatusError(FeedError):
    """The server answered, but not with the document."""

    def __init__(self, message: str, status: int, retry_after: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
