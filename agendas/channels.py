"""The settings of each kind of channel."""

from typing import Annotated, Literal

from pydantic import Field

from agendas.values import LocalPath, Secret, Section


class WebhookSettings(Section):
    type: Literal["webhook"]
    url: Secret
    """Where posts are sent, as ${VARIABLE}."""


class AtomSettings(Section):
    type: Literal["atom"]
    path: LocalPath
    """The feed file to write, relative to the agenda."""


ChannelSettings = Annotated[WebhookSettings | AtomSettings, Field(discriminator="type")]
