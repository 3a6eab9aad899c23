"""From a reading to an outcome, by way of the comment action. Nothing here is stored."""

from collections import deque
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice

from agendas.content import Article, ContentElement, Outcome, Reading
from bot.context import Bot
from bot.posts import Brief, Post
from bot.runner import run_action

RECENT_POSTS = 1000
_POSTS_BETWEEN_REPEATS = 3  # of one point


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: str
    matches: tuple[ContentElement, ...] = ()
    post: Post | None = None  # about the first match


class RecentPosts:
    """What the bot said lately, so that it does not repeat itself."""

    def __init__(self, newest_first: Iterable[tuple[str, str]] = ()) -> None:
        self._said = deque(newest_first, maxlen=RECENT_POSTS)  # (opinion, whole text)

    def add(self, opinion: str, text: str) -> None:
        self._said.appendleft((opinion, text))

    @property
    def opinions(self) -> tuple[str, ...]:
        return tuple(opinion for opinion, _ in self._said)

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(text for _, text in islice(self._said, _POSTS_BETWEEN_REPEATS))


def comment_on(bot: Bot, article: Article, reading: Reading, recent: RecentPosts) -> Verdict:
    if reading.silence:
        return Verdict(reading.silence.outcome, reading.silence.reason, reading.matches)
    match = reading.matches[0]
    brief = Brief.on(
        article,
        match,
        topic_words=reading.topic_words,
        recent_opinions=recent.opinions,
        recent_posts=recent.texts,
        quotation=reading.quotation,
    )
    responses = run_action(bot, "action_comment", {"brief": asdict(brief)}).responses
    if not responses:
        reason = f"no wording about {match.topic} passed the checks and fitted the channels"
        return Verdict(Outcome.NO_WORDING, reason, reading.matches)
    post = Post(**responses[0]["custom"])
    recent.add(post.opinion, post.text)
    return Verdict(Outcome.DRAFTED, describe_match(match), reading.matches, post)


def describe_match(match: ContentElement) -> str:
    if match.news == "unsure":
        return f"about {match.topic}, but not clearly good or bad for it"
    return f"{'probably ' * match.is_tentative}{match.news} news for {match.topic}"
