"""Which of a feed's items are new. No id, link or date is trusted by itself.

Every version of every item leaves a small `Sighting`. An item is new unless enough of it
matches an earlier sighting; what counts as enough is in `_is_revision`.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from rapidfuzz.distance import OSA

from bot.feeds.links import link_key
from bot.feeds.parsing import Item
from bot.feeds.words import content_words, overlap

KEYS = ("guid", "link", "title_key", "text_key")
NEIGHBOURS = 50  # how many of a feed's latest sightings, and of those with one key, are compared
_EXCERPT_LENGTH = 200
_NUMBER = re.compile(r"\d+")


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


class Likeness(IntEnum):
    DIFFERENT = 0
    ALIKE = 1  # reworded
    UNKNOWN = 2  # missing on one side or both
    SAME = 3  # but for a typo


def sight(item: Item) -> Sighting:
    title, text = item.title.casefold(), item.text[:2000].casefold()
    return Sighting(
        guid=fingerprint(item.guid),
        link=fingerprint(link_key(item.url)),
        title_key=fingerprint(title),
        text_key=fingerprint(text),
        title=title[:_EXCERPT_LENGTH],
        opening=text[:_EXCERPT_LENGTH],
        dated=int(item.published_at.timestamp()) if item.published_at else None,
    )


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
                if (_is_copy if other.serial in listed else _is_revision)(sighting, other, memory)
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


def _is_copy(new: Sighting, old: Sighting, _memory: _Memory) -> bool:
    """Whether two items that stand in the feed side by side are one."""
    if new.title_key == old.title_key and new.text_key == old.text_key:
        # Under another id and link it is another page, if only one for the story check to catch.
        return new.link == old.link or (
            new.guid is not None and new.guid == old.guid and bool(new.opening)
        )
    if new.guid is None or (new.guid, new.link) != (old.guid, old.link):
        return False
    return (
        _is_typo(new.title, old.title) and new.text_key is not None and new.text_key == old.text_key
    )


def _is_revision(new: Sighting, old: Sighting, memory: _Memory) -> bool:
    """Whether `new` is what has become of `old`, which the feed no longer lists."""
    names = [(name, getattr(new, name), getattr(old, name)) for name in ("guid", "link")]
    anchored = any(a is not None and a == b and memory.is_unique(new, n) for n, a, b in names)
    moved = any(None not in (a, b) and a != b for _, a, b in names)
    redated = None not in (new.dated, old.dated) and new.dated != old.dated
    same_date = new.dated is not None and new.dated == old.dated
    identical = (new.title_key, new.text_key) == (old.title_key, old.text_key)
    if not (new.title or new.opening):
        return anchored
    if identical:
        recurring = not memory.is_unique(new, "title_key") and not memory.is_unique(new, "text_key")
        recurring |= not new.opening and not memory.is_unique(new, "title_key")
        return anchored or not (recurring and redated)

    settled = anchored and not moved
    title = _likeness(new.title, old.title, figures_may_change=settled)
    if title is Likeness.DIFFERENT and not anchored and new.text_key != old.text_key:
        return False
    text = _likeness(new.opening, old.opening, figures_may_change=anchored)
    # Stock headings ("Daily briefing") and stock summaries ("Read the story") identify nothing.
    telling_title = new.title.count(" ") >= 3 and memory.is_unique(new, "title_key")
    telling_text = new.opening.count(" ") >= 7 and memory.is_unique(new, "text_key")
    same_title = title is Likeness.SAME and telling_title
    same_text = text is Likeness.SAME and telling_text

    if settled:
        if same_title or same_text or Likeness.ALIKE in (title, text):
            return True
        if Likeness.DIFFERENT not in (title, text):
            return True
        shared = content_words(f"{new.title} {new.opening}") & content_words(
            f"{old.title} {old.opening}"
        )
        return not redated and (title is Likeness.SAME or (same_date and bool(shared)))
    if same_text and (anchored or same_date or title is not Likeness.DIFFERENT):
        return True
    if anchored:
        return same_title or (
            title is Likeness.ALIKE and text is not Likeness.DIFFERENT and not redated and same_date
        )
    if text is Likeness.SAME and title is Likeness.SAME:
        return same_title or not redated
    return same_title and text is not Likeness.DIFFERENT and not redated


def _likeness(new: str, old: str, *, figures_may_change: bool) -> Likeness:
    if not new or not old:
        return Likeness.UNKNOWN
    if _is_typo(new, old):
        return Likeness.SAME
    # "Week 12" is not "Week 11" reworded, but under one id and link "5 hurt" updates "3 hurt".
    if not figures_may_change and _NUMBER.findall(new) != _NUMBER.findall(old):
        return Likeness.DIFFERENT
    alike = overlap(content_words(new), content_words(old)) >= 0.4
    return Likeness.ALIKE if alike else Likeness.DIFFERENT


def _is_typo(new: str, old: str) -> bool:
    if new == old:
        return True
    if _EXCERPT_LENGTH in (len(new), len(old)):
        # A letter more or less shifts the cut, so leave the last words out.
        words = min(new.count(" "), old.count(" "))
        new, old = (" ".join(text.split(" ")[: max(words - 1, 1)]) for text in (new, old))
    allowed = 1 + (len(new) > 20) + (len(new) > 100)
    if OSA.distance(new, old, score_cutoff=allowed) > allowed:
        return False
    # "Plan B" is no misprint of "Plan A", nor "M6" of "M5".
    changed = set(new.split()) ^ set(old.split())
    return _NUMBER.findall(new) == _NUMBER.findall(old) and not (
        changed and all(len(word) == 1 for word in changed)
    )
