"""The agenda's side: on a topic, on an article that the sender shares, and on the latest story."""

import re
from dataclasses import replace

from agendas.content import Article, ContentElement, News, Outcome
from agendas.schema import Topic
from bot import models
from bot.chat import details, smalltalk
from bot.chat.dialogue import Dialogue, Subject
from bot.chat.message import LINK
from bot.errors import BotError
from bot.posts import OPINION_LENGTHS, Brief, as_sentence, write_opinion, write_post

_MOST_TOPICS = 3  # in one answer
_REMEMBERED_CHARACTERS = 2000  # of an article, for rewording
_REMEMBERED_STORIES = 50
_THE_LAST = r"(?:it|that|this|them|think|opinion|view)(?: [?.!])*$"
_NO_ARTICLE = Article("", "")
# The sender's own words before a pasted text: "What do you make of this? ..."
_PREAMBLE = re.compile(
    r"(?:(?:hi|hey|hello)\W+)?(?:what do you|have you|did you|can you|what.s your|your|any|seen"
    r"|thoughts|comment|read|look|check)\b[^\n:?.]{0,30}\b(?:this|these)(?: \w+)?[:?\n]\s*"
    r"|thoughts[:?]\s*",
    re.IGNORECASE,
)
SILENCES = {
    Outcome.SENSITIVE: "That touches on ridicule or harm to people, which isn't for a bot.",
    Outcome.BLOCKED: "That is something I leave alone.",
    Outcome.NOT_ENGLISH: "Sorry, I can only read English.",
}


def give_opinion(dialogue: Dialogue) -> None:
    message, subject = dialogue.message, dialogue.memory.subject
    means_the_last = not (message.topics or message.foreign) and message.says(_THE_LAST)
    if means_the_last and subject.brief:
        say_opinion(dialogue, subject.brief, subject.from_stranger, tuple(subject.reasons[:1]))
    elif means_the_last and dialogue.venue and not subject.from_stranger:
        details.describe(dialogue, dialogue.venue)
    elif not message.topics:
        _no_view(dialogue, "I have no view on that.", from_stranger=False)
    elif speaks_of_harm(dialogue):
        stay_silent(dialogue, Outcome.SENSITIVE)
    else:
        for name in message.topics[:_MOST_TOPICS]:
            # After a stranger's claim, even the plain stance could be read as agreeing with it.
            from_stranger = len(message.foreign) > 1
            say_opinion(dialogue, Brief(_NO_ARTICLE, name, News.UNSURE), from_stranger)


def comment_on_shared(dialogue: Dialogue) -> None:
    bot = dialogue.bot
    if not bot.agenda.topics:
        _no_view(dialogue, "I don't comment on articles.", from_stranger=True)
        return
    article = _shared_article(dialogue)
    if article is None:
        return
    # A line or two gives the reader little to go on, so the wary word test has a say.
    if not article.text and dialogue.message.topics and speaks_of_harm(dialogue):
        stay_silent(dialogue, Outcome.SENSITIVE)
        return
    reading = models.reader().read(bot.agenda, [article])[0]
    if reading.silence:
        stay_silent(dialogue, reading.silence.outcome)
        return
    match = reading.matches[0]
    # Nobody reviews a chat answer, so harm or a doubtful reading gets the stance and no cheer.
    if reading.hurts_people or match.is_tentative:
        match = replace(match, news=News.UNSURE)
    said = tuple(dialogue.memory.wordings)
    brief = Brief.on(article, match, topic_words=reading.topic_words, recent_opinions=said)
    reasons = _evidence(dialogue, match, may_quote=not dialogue.audience.public)
    post = None if dialogue.audience.public else write_post(bot, brief)
    if post:
        dialogue.say(post.text)
        _remember(dialogue, brief, post.opinion, True, reasons)
    else:
        say_opinion(dialogue, brief, True, reasons)


def give_news(dialogue: Dialogue) -> None:
    from bot.chat.stories import latest_story

    message, memory = dialogue.message, dialogue.memory
    names_a_subject = message.foreign or message.says(r"(?:on|about|with) (?!it|that|them)\w+")
    if not dialogue.bot.agenda.topics or (names_a_subject and not message.topics):
        _no_view(dialogue, "I don't follow the news on that.", from_stranger=False)
        return
    wants_more = dialogue.intent == "ask_another" or message.says("else|other|more|another")
    means_the_same = wants_more or message.says("it|that|them")
    name = message.topics[0] if message.topics else dialogue.topic if means_the_same else None
    story = latest_story(dialogue.bot, name, besides=memory.stories if wants_more else ())
    on_it = f" on {name}" if name else ""
    if story is None:
        dialogue.topic = name
        dialogue.turn_to(Subject(reasons=["I only know the stories that reach my feeds."]))
        dialogue.say(f"I have {'nothing more' if wants_more else 'no recent story'}{on_it}.")
        return
    memory.stories = [story.draft_id, *memory.stories][:_REMEMBERED_STORIES]
    lead = f"{'Before that' if wants_more else 'The latest'} on {story.match.topic}"
    lead += f", from {story.date.day} {story.date:%B}:"
    headline = f"“{story.article.title}”" if story.article.title else ""
    told = " ".join(filter(None, (lead, headline, story.article.url)))
    dialogue.say(told if dialogue.has_room_for(told) else f"{lead} {story.article.url or headline}")
    brief = Brief.on(story.article, story.match)
    reasons = _evidence(dialogue, story.match, may_quote=True)
    wording = opinion_on(dialogue, brief, OPINION_LENGTHS[1]) or ""
    if wording:
        dialogue.say(wording, optional=True)
    _remember(dialogue, brief, wording, False, reasons)


def say_opinion(
    dialogue: Dialogue, brief: Brief, from_stranger: bool, reasons: tuple[str, ...] = ()
) -> None:
    for max_length in OPINION_LENGTHS:
        wording = opinion_on(dialogue, brief, max_length)
        if wording and dialogue.has_room_for(wording):
            break
    else:
        wording = plain_stance(dialogue, _topic(dialogue, brief))
    dialogue.say(wording)
    _remember(dialogue, brief, wording, from_stranger, reasons)


def opinion_on(dialogue: Dialogue, brief: Brief, max_length: int) -> str | None:
    brief = replace(brief, recent_opinions=tuple(dialogue.memory.wordings))
    opinion = write_opinion(dialogue.bot, brief, dialogue.rng, max_length)
    return opinion.text if opinion else None


def plain_stance(dialogue: Dialogue, topic: Topic) -> str:
    agenda = dialogue.bot.agenda
    return f"I speak for {agenda.operator or agenda.name}, and we are {topic.stance} {topic.name}."


def turn_to_topic(dialogue: Dialogue, name: str) -> None:
    """For "why are you against coal?" out of the blue."""
    _remember(dialogue, Brief(_NO_ARTICLE, name, News.UNSURE), "", False, ())


def _topic(dialogue: Dialogue, brief: Brief) -> Topic:
    topic = dialogue.bot.agenda.topic(brief.topic)
    assert topic, "briefs are made from the agenda's own topics"
    return topic


def _remember(
    dialogue: Dialogue, brief: Brief, wording: str, from_stranger: bool, reasons: tuple[str, ...]
) -> None:
    topic, article = _topic(dialogue, brief), brief.article
    opening = Article(article.title[:_REMEMBERED_CHARACTERS], article.text[:_REMEMBERED_CHARACTERS])
    points = [as_sentence(point) for point in topic.points]
    dialogue.topic = topic.name
    dialogue.turn_to(
        Subject(
            wording=wording,
            brief=replace(brief, article=opening, recent_opinions=()),
            reasons=list(dict.fromkeys([*reasons, *points])) or [plain_stance(dialogue, topic)],
            from_stranger=from_stranger,
        )
    )


def _evidence(dialogue: Dialogue, match: ContentElement, *, may_quote: bool) -> tuple[str, ...]:
    if match.news is News.UNSURE:
        return ()
    topic = dialogue.bot.agenda.topic(match.topic)
    assert topic, "matches are of the agenda's own topics"
    reason = (
        f"I read it as {match.news} news for {topic.name}, and we are {topic.stance} {topic.name}."
    )
    quoted = f"{reason} It says: “{match.evidence}”"
    return (quoted if may_quote and match.evidence and dialogue.has_room_for(quoted) else reason,)


def _shared_article(dialogue: Dialogue) -> Article | None:
    """Without its link, which is never repeated. None, once it has said why there is no article."""
    from bot.feeds.pages import fetch_article

    text = dialogue.message.text
    link = LINK.search(text)
    text = LINK.sub("", text).strip()
    if preamble := _PREAMBLE.match(text):
        text = text[preamble.end() :]
    if link and len(text.split()) < 40:
        url = link[0].rstrip(".,;:!?)”’")
        try:
            page = fetch_article(url if "://" in url else f"https://{url}")
        except BotError:
            # The cause stays unsaid: it would tell a stranger which hosts and ports answer.
            dialogue.turn_to(Subject(from_stranger=True))
            dialogue.say(
                "I couldn't read that link. It must be a public page with an article on it."
            )
            dialogue.say("You can paste the text instead.", optional=True)
            return None
        return Article(page.title, page.text)
    if not text or not (dialogue.message.foreign or dialogue.message.topics):
        dialogue.say("Paste the article or its link, and I'll tell you what I make of it.")
        return None
    title, _, body = text.partition("\n")
    return Article(title.strip(), body.strip()) if len(title) <= 200 else Article("", text)


def speaks_of_harm(dialogue: Dialogue) -> bool:
    from agendas.reading.silence import mentions_harm

    return mentions_harm(dialogue.message.masked)  # in which a topic's own words are hidden


def stay_silent(dialogue: Dialogue, outcome: Outcome) -> None:
    if outcome in SILENCES:
        reason = "Some things need a person's own words, and I am only a bot."
        dialogue.turn_to(Subject(reasons=[reason], from_stranger=True))
        dialogue.say(SILENCES[outcome])
    else:
        _no_view(
            dialogue, "That isn't about my topics, so I have no view on it.", from_stranger=True
        )


def _no_view(dialogue: Dialogue, text: str, *, from_stranger: bool) -> None:
    reason = "I'm a bot, and I only speak on the topics that I was given."
    dialogue.turn_to(Subject(reasons=[reason], from_stranger=from_stranger))
    dialogue.say(text)
    smalltalk.say_what_it_covers(dialogue)
