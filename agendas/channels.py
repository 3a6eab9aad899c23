"""The settings of each kind of channel."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from agendas.values import LocalPath, Secret, Section, Text, WebAddress, any_case


def _with_scheme(server: object) -> object:
    """People write a server as they say it: mastodon.example."""
    if not isinstance(server, str):
        return server
    return (server if "://" in server else f"https://{server}").rstrip("/")


Server = Annotated[WebAddress, BeforeValidator(_with_scheme)]


class NamedSettings(Section):
    name: Annotated[Text, Field(max_length=40)] | None = None
    """What Kibitz calls this channel; its type by default."""


class MastodonSettings(NamedSettings):
    type: Literal["mastodon"]
    server: Server
    """The account's server, such as https://mastodon.example."""
    token: Secret
    """An access token with the read and write scopes, as ${VARIABLE}."""
    visibility: Annotated[Literal["public", "unlisted", "private"], BeforeValidator(any_case)] = (
        "public"
    )
    """Who sees the posts."""
    max_characters: int = Field(500, ge=100)
    """The server's limit, which `kibitz check` reads."""
    mentions: bool = True
    """Whether to answer people who tag the account."""


class BlueskySettings(NamedSettings):
    type: Literal["bluesky"]
    handle: Annotated[Text, AfterValidator(lambda handle: handle.removeprefix("@").lower())]
    """The account, such as cyclists.bsky.social."""
    password: Secret
    """An app password, as ${VARIABLE}."""
    server: Server = "https://bsky.social"
    """Where the account logs in."""
    mentions: bool = True
    """Whether to answer people who tag the account."""


class DiscordSettings(NamedSettings):
    type: Literal["discord"]
    url: Secret
    """The channel's webhook, as ${VARIABLE}."""


class SlackSettings(NamedSettings):
    type: Literal["slack"]
    url: Secret
    """The incoming webhook, as ${VARIABLE}."""


class WebhookSettings(NamedSettings):
    type: Literal["webhook"]
    url: Secret
    """Where posts are sent, as ${VARIABLE}."""
    secret: Secret | None = None
    """The key that signs each request, as ${VARIABLE}."""
    idempotent: bool = True
    """Whether the receiver drops a repeated Idempotency-Key. If not, unknown sends are held."""


class AtomSettings(NamedSettings):
    type: Literal["atom"]
    path: LocalPath
    """The feed file to write, relative to the agenda."""


ChannelSettings = Annotated[
    MastodonSettings
    | BlueskySettings
    | DiscordSettings
    | SlackSettings
    | WebhookSettings
    | AtomSettings,
    Field(discriminator="type"),
]
