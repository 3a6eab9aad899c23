"""The reading of articles against an agenda: the paper's a ⊗ c(d)."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from agendas.content import Article, ContentElement, News, Outcome, Reading, Silence
from agendas.errors import AgendaError
from agendas.reading import calibration
from agendas.reading.aboutness import Contents, TopicProfile
from agendas.reading.calibration import READING_FILE, Calibration, chance
from agendas.reading.embeddings import Embedder
from agendas.reading.excerpts import Excerpts
from agendas.reading.inference import Floats, side_by_side
from agendas.reading.judge import HEAD_SIZES, Judge, Verdict
from agendas.reading.model_files import load_arrays
from agendas.reading.silence import (
    foreign_language,
    harm_counts,
    has_grave_headline,
    mentions_hardship,
    sensitive_reason,
)
from agendas.reading.story import Story
from agendas.reading.topic_model import TopicModel
from agendas.reading.words import phrase_pattern, words
from agendas.schema import Agenda, Topic

_MOST_JUDGED_TOPICS = 6  # for one article
_POINT_SUITS = 0.25  # a cosine


@dataclass(frozen=True)
class _Candidate:
    profile: TopicProfile
    verdict: Verdict
    about: float


class Reader:
    def __init__(self, topic_model: TopicModel, weights: dict[str, Floats]) -> None:
        self.topic_model = topic_model
        self._weights = weights
        self._calibration = Calibration.of(weights)
        self._profile_by_json = lru_cache(maxsize=2000)(self._build_profile)
        self._loading = threading.Lock()
        self._loaded_judge: Judge | None = None

    @classmethod
    def load(cls, models: Path | None = None) -> Self:
        """`models` is a folder from `kibitz train`; what it lacks comes from the bundled models."""
        if models and not models.is_dir():
            raise AgendaError(f"{models} is not a folder of models. Make one with `kibitz train`.")
        required = ("head.weight", "head.bias", *Calibration.__dataclass_fields__)
        weights = load_arrays(READING_FILE, models, required)
        if len(weights["head.bias"]) != sum(HEAD_SIZES):
            raise AgendaError(
                f"{READING_FILE} in {models} is from another version of Kibitz. Delete it, or make"
                " it again with `kibitz train reading`."
            )
        return cls(TopicModel.load(models), weights)

    def looks_relevant(self, agenda: Agenda, articles: Sequence[Article]) -> list[bool]:
        """A generous guess from a headline and teaser: is the whole page worth fetching?"""
        profiles = [self._profile(topic) for topic in agenda.topics]

        def guess(article: Article) -> bool:
            contents = self._contents(Story.of(article))
            return any(
                profile.mentions(contents.story)
                or self._calibration.might_be_about(profile.signs(contents))
                >= calibration.WORTH_FETCHING
                for profile in profiles
            )

        return side_by_side(guess, articles)

    def read(self, agenda: Agenda, articles: Sequence[Article]) -> list[Reading]:
        profiles = [self._profile(topic) for topic in agenda.topics]
        return side_by_side(lambda article: self._read(agenda, profiles, article), articles)

    def direction(self, topic: Topic, article: Article) -> tuple[float, float]:
        """The probabilities of good and of bad news, taking the article to be on the topic."""
        story, profile = Story.of(article), self._profile(topic)
        views = self._ask(story, profile), self._ask_headline(story, profile)
        return self._calibration.overall_direction(*views)

    def skim(self, topic: Topic, article: Article) -> Reading:
        """With no evidence or quotation, and taking the article to be on the topic."""
        profile, contents = self._profile(topic), self._contents(Story.of(article))
        verdict = self._ask(contents.story, profile)
        about = self._calibration.is_about(profile.signs(contents), verdict)
        match = self._element(_Candidate(profile, verdict, about), contents)
        return Reading((match,), topic_words=self._topic_words(profile, contents))

    def impression(self, topic: Topic, article: Article) -> dict[str, Floats]:
        """The topic and any story as vectors, by which to tell whether an opinion suits them."""
        profile, contents = self._profile(topic), self._contents(Story.of(article))
        if not contents.story.words:
            return {"topic": profile.embedding}
        signs, verdict = profile.signs(contents), self._ask(contents.story, profile)
        return {
            "topic": profile.embedding,
            "signs": signs,
            "direction": np.array(self._calibration.direction(verdict), dtype=np.float32),
            "chances": self._calibration.chances(signs, contents.embedding, verdict),
            "gist": verdict.gist,
        }

    def suggest_keywords(self, topic: Topic, count: int = 6) -> list[str]:
        """The topic model's words that are near the topic in meaning and go with its words."""
        profile = self._profile(topic)
        if profile.is_proper:
            return []  # the words nearest to a name are those of its rivals
        known = {word.stem for text in (topic.name, *topic.keywords) for word in words(text)}
        lemmas = [
            lemma
            for lemma in self.topic_model.related(profile.affinity, profile.embedding)
            if known.isdisjoint(word.stem for word in words(lemma))
            and not profile.exclude.search(lemma)
        ]
        return lemmas[:count]

    def best_point(self, topic: Topic, article: Article) -> str | None:
        if not topic.points:
            return None
        nearness = self._nearness(article, topic.points)
        return topic.points[nearness.argmax()] if nearness.max() >= _POINT_SUITS else None

    def quotation(self, topic: Topic, article: Article, news: News) -> str:
        """Without quotation marks; empty if there is none to use."""
        return self._excerpts(Story.of(article), self._profile(topic)).quotation(topic.stance, news)

    def nearness(self, article: Article, others: Sequence[Article]) -> list[float]:
        """Cosines between their openings."""
        openings = [Story.of(other).opening for other in others]
        return [float(cosine) for cosine in self._nearness(article, openings)]

    def retells(self, article: Article, earlier: Article) -> float:
        """The chance that both report the same news."""
        return chance(self._judge.ask(Story.of(earlier).opening, Story.of(article).opening).retold)

    def _nearness(self, article: Article, texts: Sequence[str]) -> Floats:
        return self._embedder.embed(texts) @ self._embedder.embed_one(Story.of(article).opening)

    def _read(self, agenda: Agenda, profiles: list[TopicProfile], article: Article) -> Reading:
        story = Story.of(article)
        if not story.words:
            return Reading(silence=Silence(Outcome.OFF_TOPIC, "it has no text"))
        if language := foreign_language(story):
            return Reading(silence=Silence(Outcome.NOT_ENGLISH, f"it is in {language}"))
        contents = self._contents(story)
        whole_text = f"{article.title}\n{article.text}"
        candidates, why_not = self._candidates(profiles, contents, whole_text)
        matched = [c for c in candidates if c.about >= calibration.ABOUT]
        if not matched:
            return Reading(silence=Silence(Outcome.OFF_TOPIC, why_not))

        silence: Silence | None
        if blocked := phrase_pattern(agenda.blocked).search(whole_text):
            silence = Silence(Outcome.BLOCKED, f"it has the blocked word '{blocked[0]}'")
        else:
            silence = self._sensitivity(story, matched)
        excerpts = {c.profile: self._excerpts(story, c.profile) for c in matched}
        elements = {}
        for c in matched:
            element = self._element(c, contents)
            evidence = excerpts[c.profile].evidence(News.UNSURE if silence else element.news)
            elements[c.profile] = replace(element, evidence=evidence)
        ranked = sorted(
            elements.items(), key=lambda e: (e[1].news is News.UNSURE, -e[1].confidence)
        )
        profile, first = ranked[0]
        stance = agenda.topics[profiles.index(profile)].stance
        return Reading(
            matches=tuple(element for _, element in ranked),
            silence=silence,
            hardship=mentions_hardship(story)
            or max(chance(c.verdict.hardship) for c in matched) >= calibration.HARDSHIP,
            topic_words=self._topic_words(profile, contents),
            quotation="" if silence else excerpts[profile].quotation(stance, first.news),
        )

    def _sensitivity(self, story: Story, matched: list[_Candidate]) -> Silence | None:
        harms = harm_counts(story)
        sensitive = max(self._calibration.is_sensitive(harms, c.verdict) for c in matched)
        if sensitive >= calibration.SENSITIVE or has_grave_headline(story):
            return Silence(Outcome.SENSITIVE, sensitive_reason(story))
        # A supporter would not spread ridicule, and from an opponent it would be gloating.
        for c in matched:
            if self._calibration.is_mocked(c.verdict) >= calibration.MOCKED:
                return Silence(Outcome.SENSITIVE, f"it reads as ridicule of {c.profile.name}")
        return None

    def _candidates(
        self, profiles: list[TopicProfile], contents: Contents, whole_text: str
    ) -> tuple[list[_Candidate], str]:
        """The judged topics, and the reason to give if the story is about none of them."""
        why_not = "it is about none of the agenda's topics"
        signs = {
            profile: profile.signs(contents)
            for profile in profiles
            if profile.could_be_subject(contents.story)
        }
        chances = {profile: self._calibration.might_be_about(signs[profile]) for profile in signs}
        candidates: list[_Candidate] = []
        for profile in sorted(chances, key=chances.__getitem__, reverse=True):
            if (
                chances[profile] < calibration.WORTH_JUDGING
                or candidates[_MOST_JUDGED_TOPICS - 1 :]
            ):
                break
            if excluded := profile.exclude.search(whole_text):
                why_not = f"it has '{excluded[0]}', which {profile.name} excludes"
                continue
            verdict = self._ask(contents.story, profile)
            about = self._calibration.is_about(signs[profile], verdict)
            candidates.append(_Candidate(profile, verdict, about))
            if len(candidates) == 1 and (mentions := profile.mentions(contents.story)):
                why_not = f"it has '{mentions[0].text}', but is not about {profile.name}"
        return candidates, why_not

    def _element(self, candidate: _Candidate, contents: Contents) -> ContentElement:
        headline = self._ask_headline(contents.story, candidate.profile)
        good, bad = self._calibration.overall_direction(candidate.verdict, headline)
        news = News.GOOD if good > bad else News.BAD
        confidence = candidate.about * max(good, bad)  # a weak match is never a sure reading
        if confidence < calibration.DEFINITE:
            news = News.UNSURE
        role = self._calibration.role(candidate.verdict)
        matched = {m.text.lower(): m.text for m in candidate.profile.mentions(contents.story)}
        return ContentElement(
            topic=candidate.profile.name,
            news=news,
            confidence=round(confidence, 3),
            words=tuple(matched.values()),
            event=self._calibration.event(candidate.verdict),
            gravity=self._calibration.gravity_of(contents.embedding, candidate.verdict),
            role=role if role == self._calibration.role(headline) else "",
        )

    def _topic_words(self, profile: TopicProfile, contents: Contents) -> dict[str, float]:
        return self.topic_model.top_words(profile.intersect(contents))

    def _ask(self, story: Story, profile: TopicProfile) -> Verdict:
        return self._judge.about(profile.passage(story), profile.name)

    def _ask_headline(self, story: Story, profile: TopicProfile) -> Verdict:
        """A lead has side remarks to be misled by. The headline says which part is the news."""
        if not (story.title and story.paragraphs):
            return self._ask(story, profile)
        return self._judge.about(story.title, profile.name)

    def _excerpts(self, story: Story, profile: TopicProfile) -> Excerpts:
        return Excerpts(story, profile, self._judge, self._calibration)

    def _contents(self, story: Story) -> Contents:
        return Contents(story, self._embedder, self.topic_model)

    def _profile(self, topic: Topic) -> TopicProfile:
        return self._profile_by_json(topic.model_dump_json())  # a Topic cannot be hashed

    def _build_profile(self, topic: str) -> TopicProfile:
        return TopicProfile(Topic.model_validate_json(topic), self._embedder, self.topic_model)

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder()

    @property
    def _judge(self) -> Judge:
        with self._loading:
            self._loaded_judge = self._loaded_judge or Judge(self._weights)
            return self._loaded_judge
