"""Feeds and their articles. Agendas that name the same feed share its rows."""

from datetime import datetime

from sqlalchemy import BigInteger, ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from agendas.content import Article
from bot.store.base import Row


class FeedRow(Row):
    __tablename__ = "feeds"

    id: Mapped[int] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)  # as in the agenda; print it with links.shown
    title: Mapped[str] = mapped_column(default="")
    found_at: Mapped[str | None]  # where a permanent redirect or the site's page led
    private: Mapped[bool] = mapped_column(default=False)  # served from a private address
    etag: Mapped[str | None]
    last_modified: Mapped[str | None]
    digest: Mapped[str | None]  # of the last body, for servers that never answer 304
    checked_at: Mapped[datetime | None]
    succeeded_at: Mapped[datetime | None]
    failures: Mapped[int] = mapped_column(default=0)  # in a row
    error: Mapped[str | None]
    next_try_at: Mapped[datetime | None]
    gone: Mapped[bool] = mapped_column(default=False)


class ArticleRow(Row):
    __tablename__ = "articles"
    __table_args__ = (
        Index(None, "feed_id", "id"),
        Index(None, "url", postgresql_using="hash"),  # its B-tree would refuse a long link
        {"sqlite_autoincrement": True},  # or SQLite would use the ids of pruned rows again
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    feed_id: Mapped[int] = mapped_column(ForeignKey("feeds.id"))
    published_at: Mapped[datetime | None]  # never later than fetched_at
    fetched_at: Mapped[datetime] = mapped_column(index=True)
    first_fetch: Mapped[bool] = mapped_column(default=False)
    teaser: Mapped[bool] = mapped_column(default=False)
    url: Mapped[str]  # "" if the item has no link
    title: Mapped[str]  # "" if it has no title
    text: Mapped[str]

    @property
    def article(self) -> Article:
        return Article(self.title, self.text, self.url)


class SightingRow(Row):
    """A bot.feeds.identity.Sighting. It outlives its article, so pruning brings nothing back."""

    __tablename__ = "sightings"
    __table_args__ = tuple(
        Index(None, "feed_id", key) for key in ("serial", "guid", "link", "title_key", "text_key")
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    feed_id: Mapped[int] = mapped_column(ForeignKey("feeds.id"))
    guid: Mapped[int | None] = mapped_column(BigInteger)
    link: Mapped[int | None] = mapped_column(BigInteger)
    title_key: Mapped[int | None] = mapped_column(BigInteger)
    text_key: Mapped[int | None] = mapped_column(BigInteger)
    title: Mapped[str]
    opening: Mapped[str]
    dated: Mapped[int | None] = mapped_column(BigInteger)
    serial: Mapped[int]
