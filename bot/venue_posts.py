"""A post about a venue: its description, then a link."""

from dataclasses import asdict, dataclass

from bot import models
from bot.channels.fitting import fits
from bot.context import Bot
from bot.errors import BotError
from bot.posts import Post
from bot.runner import run_action
from bot.store.drafts import DraftKind, DraftRow
from bot.venues import venues_of
from generation.venues.venue import Venue

DESCRIPTION_LENGTHS = (None, 220, 150, 90)  # tried in turn, until the post fits every channel


@dataclass(frozen=True)
class VenueBrief:
    venue: Venue
    url: str
    occasion: str
    avoid: tuple[str, ...] = ()


def write_venue_post(bot: Bot, brief: VenueBrief) -> Post | None:
    rng = bot.random_for(brief.venue.name, brief.occasion)
    for max_length in DESCRIPTION_LENGTHS:
        description = models.describer().describe(
            brief.venue, rng, max_length=max_length, avoid=brief.avoid
        )
        text = f"{description.text} {brief.url}".strip()
        if fits(bot.agenda, text):
            return Post(sentiment=0, opinion=description.text, text=text)
    return None


def post_about(bot: Bot, brief: VenueBrief) -> Post | None:
    responses = run_action(bot, "action_post_venue", {"venue_brief": asdict(brief)}).responses
    return Post(**responses[0]["custom"]) if responses else None


def describe_again(bot: Bot, draft: DraftRow) -> Post:
    # Branches of a chain share a name, so a pick also remembers its address.
    venue = next(
        (
            venue
            for venue in venues_of(bot.agenda)
            if venue.display_name == draft.topic
            and (draft.kind != DraftKind.PICK or whereabouts(venue) == draft.story)
        ),
        None,
    )
    if venue is None:
        raise BotError(f"{draft.topic} is no longer in the venue file. Reject draft {draft.id}.")
    post = post_about(bot, VenueBrief(venue, draft.url, draft.occasion, (draft.opinion,)))
    if post is None:
        raise BotError(f"Draft {draft.id} is unchanged: no other wording fits the channels.")
    return post


def whereabouts(venue: Venue) -> str:
    return ", ".join(filter(None, (venue.address, venue.postcode, venue.area)))
