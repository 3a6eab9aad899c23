"""What the operator does. Every form also works without the page's script."""

from collections.abc import Callable
from enum import StrEnum
from typing import TypeVar

from sanic import Blueprint, HTTPResponse, json, redirect
from sanic.exceptions import BadRequest, NotFound

from bot import review
from bot.delivery import controls
from bot.delivery.overview import deliveries
from bot.errors import OPERATOR_ERRORS, BotError
from bot.store.drafts import DraftRow
from bot.web import sensitive
from bot.web.listings import count_waiting
from bot.web.pages import load_draft
from bot.web.typesetting import fingerprint
from bot.web.visits import Visit, visiting, whole_number

Choice = TypeVar("Choice", bound=StrEnum)

decisions = Blueprint("decisions", url_prefix="/a/<agenda>")


def _save(visit: Visit, draft: DraftRow) -> str:
    """Returns the words that the operator has before them."""
    if visit.field("seen") != fingerprint(draft.text):
        raise BotError("This draft has changed since you read it. Read it again.")
    typed = visit.field("text")
    if typed is None or typed == draft.text:
        return draft.text
    return review.edit(visit.bot, draft.id, typed).text


def _approve(visit: Visit, draft: DraftRow) -> None:
    review.approve(visit.bot, [draft.id], visit.now, seen=_save(visit, draft))


def _correct(visit: Visit, draft: DraftRow) -> None:
    review.correct(visit.bot, draft.id, _chosen(visit, "label", review.Label), visit.now)


def _settle(visit: Visit, draft: DraftRow) -> None:
    settlement = _chosen(visit, "settlement", controls.Settlement)
    controls.settle(visit.bot, draft.id, settlement, visit.field("channel"))


def _retract(visit: Visit, draft: DraftRow) -> None:
    if left := [event for event in controls.retract(visit.bot, draft.id) if event.is_problem]:
        places = ", ".join(event.channel for event in left)
        raise BotError(f"The post could not be deleted from {places}.")


# Each action, and what the page says once it is done.
_ACTIONS: dict[str, tuple[Callable[[Visit, DraftRow], object], str]] = {
    "approve": (_approve, "Approved."),
    "reject": (lambda visit, draft: review.reject(visit.bot, [draft.id], visit.now), "Rejected."),
    "save": (_save, "Saved."),
    "reword": (lambda visit, draft: review.reword(visit.bot, draft.id), "Reworded."),
    "correct": (_correct, "Your reading is recorded."),
    "reopen": (lambda visit, draft: review.reopen(visit.bot, draft.id), "Waiting again."),
    "retract": (_retract, "Retracted."),
    "settle": (_settle, "Settled."),
}


@decisions.post("/drafts/<number>/<action>")
@visiting
def decide(visit: Visit, number: str, action: str) -> HTTPResponse:
    if action not in _ACTIONS:
        raise NotFound("Kibitz cannot do that to a draft.")
    (act, done), problem, status = _ACTIONS[action], "", 200
    try:
        act(visit, load_draft(visit, number))
    except OPERATOR_ERRORS as error:
        problem, status = str(error), 409
    draft = load_draft(visit, number)
    if not problem and not visit.is_scripted:
        decided = action in ("approve", "reject")
        return redirect(visit.link("" if decided else f"/drafts/{draft.id}"), status=303)
    values = {"draft": draft, "sends": deliveries(visit.bot, [draft.id])[draft.id]}
    # After a refusal the operator's typing is handed back, so that it is not lost.
    refusal = {"problem": problem, "typed": visit.field("text") if problem else None}
    if not visit.is_scripted:
        return visit.page("draft.html", status, **values, **refusal)
    card = visit.fragment("card.html", action=action, **values, **refusal)
    waiting, _ = count_waiting(visit.bot)
    return json({"card": card, "message": problem or done, "waiting": waiting}, status)


@decisions.post("/length")
@visiting
def length(visit: Visit) -> HTTPResponse:
    draft = load_draft(visit, number) if (number := visit.field("draft")) else None
    counts = review.measure(visit.bot, visit.field("text") or "", draft)
    return json({"lengths": visit.fragment("lengths.html", counts=counts)})


@decisions.post("/articles/<number>/answer")
@visiting
def answer(visit: Visit, number: str) -> HTTPResponse:
    text = visit.field("text") or ""
    draft = sensitive.answer(visit.bot, whole_number(number), text, visit.now)
    address = visit.link(f"/drafts/{draft.id}")
    return json({"go": address}) if visit.is_scripted else redirect(address, status=303)


@decisions.post("/pause")
@visiting
def pause(visit: Visit) -> HTTPResponse:
    controls.pause(visit.bot, visit.now)
    return _back(visit)


@decisions.post("/resume")
@visiting
def resume(visit: Visit) -> HTTPResponse:
    controls.resume(visit.bot)
    return _back(visit)


def _back(visit: Visit) -> HTTPResponse:
    came_from = visit.field("back") or ""
    ours = came_from.startswith(f"{visit.home}/") and came_from.isprintable()
    return redirect(came_from if ours else visit.home, status=303)


def _chosen(visit: Visit, name: str, choices: type[Choice]) -> Choice:
    try:
        return choices(visit.field(name) or "")
    except ValueError:
        raise BadRequest(f"`{name}` must be one of: {', '.join(choices)}.") from None
