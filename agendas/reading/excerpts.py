"""A story's sentences, judged one by one: the evidence for a reading, and what can be quoted."""

from functools import cache

from scipy.special import softmax

from agendas.content import News
from agendas.reading.aboutness import TopicProfile
from agendas.reading.calibration import Calibration
from agendas.reading.judge import USES, Judge
from agendas.reading.quotations import quotable_lead, standalone_quotations
from agendas.reading.story import Story
from agendas.schema import Stance

_MOST_JUDGED = 3  # sentences, for each purpose
_USABLE, _OTHER_SIDE = 0.8, 0.05  # chances
_OTHER_WAY = 0.2


class Excerpts:
    def __init__(
        self, story: Story, profile: TopicProfile, judge: Judge, calibration: Calibration
    ) -> None:
        self._story, self._profile, self._calibration = story, profile, calibration
        self._ask = cache(lambda sentence: judge.about(sentence, profile.name))

    def evidence(self, news: News) -> str:
        """The first sentence of the passage that reads the same way alone, else the nearest."""
        story, profile = self._story, self._profile
        passage = profile.passage(story)
        read = [text for text in story.sentences if text[:40] in passage] or story.sentences
        read = sorted(read, key=lambda sentence: not profile.is_named_in(sentence))
        if news is News.UNSURE or len(read) == 1:
            return read[0]
        support = {}
        for sentence in read[:_MOST_JUDGED]:
            support[sentence] = self._direction(sentence)[news is News.BAD]
            if support[sentence] >= 0.5:
                break
        return max(support, key=support.__getitem__)

    def quotation(self, stance: Stance, news: News) -> str:
        """The first that stands alone, bears out the reading and gives the other side no voice."""
        spoken = list(filter(self._profile.is_named_in, standalone_quotations(self._story)))
        lead = quotable_lead(self._story)
        lead = next((words for words in spoken if words in lead), lead)  # no marks within marks
        if self._profile.is_proper and not self._profile.is_named_in(lead):
            lead = ""  # it tells of someone else
        offered = list(dict.fromkeys([lead, *spoken]))
        if self._is_speaking(self._profile.passage(self._story)):
            # After "what X has to say", a quotation is taken for that. Others' words would mislead.
            is_theirs = self._profile.is_named_in(lead) and self._is_speaking(lead)
            offered = [lead] if is_theirs else []
        ours, theirs = ("for", "against") if stance.sentiment > 0 else ("against", "for")
        # It may not go against the reading or, if that is unsure, against the operator.
        is_bad_unwanted = stance.sentiment > 0 if news is News.UNSURE else news is News.GOOD
        for sentence in list(filter(None, offered))[:_MOST_JUDGED]:
            use = dict(zip(USES, softmax(self._ask(sentence).use), strict=True))
            is_usable = use["neutral"] + use[ours] >= _USABLE and use[theirs] <= _OTHER_SIDE
            if is_usable and self._direction(sentence)[is_bad_unwanted] <= _OTHER_WAY:
                return sentence
        return ""

    def _is_speaking(self, text: str) -> bool:
        return self._calibration.role(self._ask(text)) == "speaking"

    def _direction(self, sentence: str) -> tuple[float, float]:
        return self._calibration.direction(self._ask(sentence))
