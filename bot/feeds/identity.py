"""Which of a feed's items are new. No id, link or date is trusted by itself.

Every version of every item leaves a small `Sighting`. An item is new unless enough of it
matches an earlier sighting; what counts as enough is in `_is_revision`.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.feeds.links import link_key
from bot.feeds.parsing import Item
from bot.feeds.words import Likeness, content_words, is_typo, likeness

KEYS = ("guid", "link", "title_key", "text_key")
NEIGHBOURS = 50  # how many of a feed's latest sightings, and of those with one key, are compared
_EXCERPT_WORDS = 30


@dataclass(frozen=True, slots=True)
class Sighting:
    """One version of an item. The four keys are hashes, or None for a part that it lacks."""

    guid: int | None
    link: int | None
    title_key: int | None
    text_key: int | None
    title: str
    opening: str
    dated: int | None  # in seconds
    serial: int = 0  # shared by all the versions of one item

    @property
    def keys(self) -> tuple[int | None, ...]:
        return (self.guid, self.link, self.title_key, self.text_key)


def sight(item: Item) -> Sighting:
    title, text = item.title.casefold(), item.text[:2000].casefold()
    page = link_key(item.url)
    return Sighting(
        guid=fingerprint(item.guid),
        link=fingerprint(page if "/" in page or "?" in page else ""),  # a home page names no item
        title_key=fingerprint(title),
        text_key=fingerprint(text),
        title=_excerpt(title),
        opening=_excerpt(text),
        dated=int(item.published_at.timestamp()) if item.published_at else None,
    )


def _excerpt(text: str) -> str:
    # Cut by words, so that a letter more or less does not move the cut.
    return " ".join(text[:400].split(maxsplit=_EXCERPT_WORDS)[:_EXCERPT_WORDS])


def fingerprint(text: str) -> int | None:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) if text else None


def sort_out(
    current: Sequence[Sighting], earlier: Sequence[Sighting]
) -> tuple[list[int], list[Sighting]]:
    """The positions in `current` of the new items, and the sightings to remember.

    `earlier` runs from oldest to newest, and includes the feed's latest sighting.
    """
    exact = {sighting.keys: sighting for sighting in earlier}
    unknown = [(at, sighting) for at, sighting in enumerate(current) if sighting.keys not in exact]
    if not unknown:
        return [], []
    # An item that is still listed unchanged has not turned into another one.
    listed = {exact[sighting.keys].serial for sighting in current if sighting.keys in exact}
    memory = _Memory(earlier, current)
    replaced = [sighting for sighting in earlier[-NEIGHBOURS:] if sighting.serial not in listed]
    serial = max((sighting.serial for sighting in earlier), default=0)
    new, remembered = [], []
    for at, sighting in unknown:
        if sighting.keys in exact:
            continue
        candidates = [*memory.sharing_a_key(sighting), *replaced]
        candidates.sort(key=lambda other: other.dated != sighting.dated)
        match = next(
            (
                other
                for other in candidates
                if (
                    _is_copy(sighting, other)
                    if other.serial in listed
                    else _is_revision(sighting, other, memory)
                )
            ),
            None,
        )
        if match is None:
            serial += 1
            new.append(at)
        exact[sighting.keys] = known = replace(sighting, serial=match.serial if match else serial)
        listed.add(known.serial)
        memory.add(known)
        remembered.append(known)
    return new, remembered


class _Memory:
    """Finds sightings by key, and knows which keys this feed gives to several items."""

    def __init__(self, earlier: Iterable[Sighting], current: Iterable[Sighting]) -> None:
        self._by_key: dict[tuple[int, int], list[Sighting]] = defaultdict(list)
        self._repeated: set[tuple[int, int]] = set()
        for sighting in earlier:
            self.add(sighting)
        wordings: dict[tuple[int, int], tuple[int | None, ...]] = {}
        for sighting in current:
            wording = (sighting.title_key, sighting.text_key)
            for key in _keys(sighting):
                if wordings.setdefault(key, wording) != wording:
                    self._repeated.add(key)

    def add(self, sighting: Sighting) -> None:
        for key in _keys(sighting):
            sharing = self._by_key[key]
            if sharing and sharing[0].serial != sighting.serial:
                self._repeated.add(key)
            sharing.append(sighting)

    def sharing_a_key(self, sighting: Sighting) -> list[Sighting]:
        lists = (self._by_key.get(key, ()) for key in _keys(sighting))
        return [
            other for sharing in sorted(lists, key=len) for other in sharing[: -NEIGHBOURS - 1 : -1]
        ]

    def is_unique(self, sighting: Sighting, name: str) -> bool:
        return (KEYS.index(name), getattr(sighting, name)) not in self._repeated


def _keys(sighting: Sighting) -> list[tuple[int, int]]:
    return [(kind, key) for kind, key in enumerate(sighting.keys) if key is not None]


def _is_copy(new: Sighting, old: Sighting) -> bool:
    """Whether two items that stand in the feed side by side are one."""
    same_id = new.guid is not None and new.guid == old.guid
    if (new.title_key, new.text_key) == (old.title_key, old.text_key):
        # Under another id and link it is another page, which the story check can still catch.
        same_page = new.link == old.link and (new.link is not None or new.dated == old.dated)
        return same_page or (same_id and bool(new.opening))
    same_text = new.text_key is not None and new.text_key == old.text_key
    return same_id and same_text and new.link == old.link and is_typo(new.title, old.title)


def _is_revision(new: Sighting, old: Sighting, memory: _Memory) -> bool:
    """Whether `new` is what has become of `old`, which the feed no longer lists.

    An anchor is an id or link that the two share, and that the feed gives to nothing else.
    The fewer the anchors, the closer the wording must be.
    """
    pairs = {"guid": (new.guid, old.guid), "link": (new.link, old.link)}
    present = {name: a == b for name, (a, b) in pairs.items() if None not in (a, b)}
    anchors = sum(same and memory.is_unique(new, name) for name, same in present.items())
    settled = anchors > 0 and all(present.values())
    same_date = new.dated is not None and new.dated == old.dated
    redated = None not in (new.dated, old.dated) and not same_date
    own_title = bool(new.title) and memory.is_unique(new, "title_key")
    own_text = bool(new.opening) and memory.is_unique(new, "text_key")
    if not (new.title or new.opening):
        return anchors > 0
    if (new.title_key, new.text_key) == (old.title_key, old.text_key):
        return anchors > 0 or own_title or own_text or not redated

    # Under one id and link "5 hurt" updates "3 hurt". Elsewhere "week 12" follows "week 11".
    updatable = anchors == 2 or (settled and same_date)
    title = likeness(new.title, old.title, figures_may_change=updatable)
    text = likeness(new.opening, old.opening, figures_may_change=updatable)
    if Likeness.NEXT in (title, text) and not (
        anchors and same_date and Likeness.SAME in (title, text)
    ):
        return False
    # Stock headings ("Daily briefing") and stock summaries ("Read the story") identify nothing.
    same_title = title is Likeness.SAME and own_title and new.title.count(" ") >= 3
    same_text = text is Likeness.SAME and own_text and new.opening.count(" ") >= 7
    differing = Likeness.DIFFERENT in (title, text)

    if settled:
        if same_title or same_text or not differing or Likeness.ALIKE in (title, text):
            return True
        if title is Likeness.SAME:
            return not redated
        ours, theirs = (content_words(f"{one.title} {one.opening}") for one in (new, old))
        return same_date and not ours.isdisjoint(theirs)
    if same_text:
        return anchors > 0 or same_date or not differing
    if anchors:
        if differing:
            return same_title and not redated
        return same_title or same_date or title is text is Likeness.ALIKE
    if title is text is Likeness.SAME:
        return same_title or not redated
    return same_title and not differing and (text is Likeness.UNKNOWN or not redated)
