"""What the operator reads."""

from sanic import Blueprint, HTTPResponse, json
from sanic.exceptions import NotFound

from agendas.content import Outcome
from bot.delivery.overview import deliveries
from bot.errors import BotError
from bot.explaining import SEARCHED_ARTICLES
from bot.health import RECENT_ARTICLES, health
from bot.review import find_draft
from bot.store.drafts import DraftRow, DraftStatus
from bot.web import listings
from bot.web.sensitive import unanswered_stories
from bot.web.trends import COLOURS, COUNTED_DRAFTS, PERIODS, trends
from bot.web.visits import Visit, visiting, whole_number

MAX_SEARCH_LENGTH = 2000
SHELVES: dict[str, list[DraftStatus]] = {
    "": [status for status in DraftStatus if status != DraftStatus.WAITING],
    "scheduled": [DraftStatus.APPROVED, DraftStatus.SENDING],
    "published": [DraftStatus.PUBLISHED],
    "rejected": [DraftStatus.REJECTED],
    "expired": [DraftStatus.EXPIRED],
    "retracted": [DraftStatus.RETRACTED],
}

pages = Blueprint("pages", url_prefix="/a/<agenda>")


@pages.get("/")
@visiting
def queue(visit: Visit) -> HTTPResponse:
    _, newest = listings.count_waiting(visit.bot)
    drafts = listings.waiting_drafts(visit.bot, visit.cursor())
    return visit.page(
        "queue.html",
        drafts=drafts,
        newest=newest,
        stories=unanswered_stories(visit.bot, visit.now),
        # Only an empty queue needs it, to say why it is empty.
        health=None if drafts.items else health(visit.bot, visit.now),
    )


@pages.get("/pulse")
@visiting
def pulse(visit: Visit) -> HTTPResponse:
    count, newest = listings.count_waiting(visit.bot)
    return json({"waiting": count, "newest": newest})


@pages.get("/drafts/<number>")
@visiting
def draft(visit: Visit, number: str) -> HTTPResponse:
    row = load_draft(visit, number)
    return visit.page("draft.html", draft=row, sends=deliveries(visit.bot, [row.id])[row.id])


@pages.get("/posts")
@visiting
def posts(visit: Visit) -> HTTPResponse:
    shelf = visit.argument("show") if visit.argument("show") in SHELVES else ""
    drafts = listings.decided_drafts(visit.bot, SHELVES[shelf], visit.cursor())
    sends = deliveries(visit.bot, [row.id for row in drafts.items])
    return visit.page("posts.html", drafts=drafts, sends=sends, shelf=shelf, shelves=SHELVES)


@pages.get("/articles")
@visiting
def articles(visit: Visit) -> HTTPResponse:
    outcome = visit.argument("outcome") if visit.argument("outcome") in list(Outcome) else ""
    search = visit.argument("q")[:MAX_SEARCH_LENGTH]
    found = listings.read_articles(visit.bot, outcome, search, visit.cursor())
    return visit.page(
        "articles.html",
        found=found,
        drafts=listings.drafts_about(visit.bot, [row.article_id for row in found.items]),
        outcome=outcome,
        outcomes=list(Outcome),
        search=search,
        searched=SEARCHED_ARTICLES,
    )


@pages.get("/feeds")
@visiting
def feeds(visit: Visit) -> HTTPResponse:
    return visit.page("feeds.html", health=health(visit.bot, visit.now), counted=RECENT_ARTICLES)


@pages.get("/trends")
@visiting
def charts(visit: Visit) -> HTTPResponse:
    period = next((days for days in PERIODS if str(days) == visit.argument("days")), 30)
    return visit.page(
        "trends.html",
        trends=trends(visit.bot, period, visit.now),
        periods=PERIODS,
        colours=COLOURS,
        counted=COUNTED_DRAFTS,
    )


def load_draft(visit: Visit, number: str) -> DraftRow:
    with visit.bot.db.reading() as session:
        try:
            return find_draft(visit.bot, session, whole_number(number))
        except BotError:
            raise NotFound(f"{visit.bot.agenda.name} has no draft {number}.") from None
