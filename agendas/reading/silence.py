"""Signs that a story must be left alone."""

import math

import numpy as np
import pycld2

from agendas.reading.inference import Floats
from agendas.reading.story import Story
from agendas.reading.words import phrase_pattern

# These words only add to the judge's own opinion, so "killed off" need not be listed as harmless.
_HARMS = {
    "death": """died, dies, dead, death, dying, killed, killing, fatal, fatally, fatality,
        fatalities, deadly, drowned, suicide, funeral, inquest, coroner, obituary, mourn, mourning,
        mourner, condolence, bereaved, passed away, bodies, perished, lost their lives""",
    "serious injury or illness": """injured, wounded, casualty, casualties, critical condition,
        intensive care, life-threatening, life-changing injuries, coma, paralysed, paralyzed,
        hospitalised, hospitalized, in hospital, to hospital, diagnosed with, terminally ill,
        cardiac arrest, heart attack, overdose, epidemic, outbreak, paramedic, victim""",
    "violent or sexual crime": """murder, murdered, manslaughter, homicide, stabbed, stabbing,
        shot dead, gunman, gunmen, gunfire, assault, assaulted, rape, raped, sexual abuse,
        sexually, abused, molested, paedophile, pedophile, kidnapped, kidnapping, abducted,
        hostage, torture, tortured, terrorist, terrorism, massacre, violence, riot""",
    "disaster": """disaster, earthquake, quake, tsunami, hurricane, typhoon, cyclone, tornado,
        wildfire, bushfire, landslide, mudslide, avalanche, eruption, flooding, famine, explosion,
        derailment, derailed, capsized, wreckage, evacuated, evacuation, rescuer, survivor,
        tragedy, tragic, state of emergency""",
    "war": """war, troops, soldier, airstrike, air strike, shelling, bombing, bombed, bomb, missile,
        invasion, militant, insurgent, militia, ceasefire, genocide, civilian, artillery""",
    "accusation": """arrested, arrest, charged with, indicted, indictment, convicted, conviction,
        sentenced, jailed, guilty, on trial, prosecutor, prosecution, accused of, alleged,
        allegedly, allegation, suspect, bail, custody, police said, doping, drug test, drugs test,
        bribery, harassment, misconduct""",
}
_HARM_PATTERNS = {kind: phrase_pattern(listed.split(",")) for kind, listed in _HARMS.items()}


def harm_signs(story: Story) -> Floats:
    """How many different words of harm stand in the headline, the opening and the whole."""
    counts = [
        sum(map(len, _harm_words(text).values()))
        for text in (story.title, story.opening, story.body)
    ]
    counts[2] = round(counts[2] * 300 / max(len(story.words), 300))
    return np.array([math.log1p(count) for count in counts], dtype=np.float32)


def mentions_harm(text: str) -> bool:
    """A quick and wary test for a short text: it takes "a dead rubber" for a death."""
    return bool(_harm_words(text))


def sensitive_reason(story: Story) -> str:
    found = _harm_words(story.opening) or _harm_words(story.body)
    if not found:
        return "it reads as a story of harm to people, or of an accusation against someone"
    kind = max(found, key=lambda kind: len(found[kind]))
    return f"it reads as a story of {kind}: {', '.join(sorted(found[kind])[:4])}"


def foreign_language(story: Story) -> str | None:
    """The language's name, when it is reliably not English."""
    text = "".join(filter(str.isprintable, f"{story.title}. {story.body[:1000]}"))
    reliable, _, ((name, code, _, _), *_) = pycld2.detect(text, isPlainText=True)
    return name.replace("_", " ").title() if reliable and code not in ("en", "sco", "un") else None


def _harm_words(text: str) -> dict[str, set[str]]:
    found = {kind: set(pattern.findall(text.lower())) for kind, pattern in _HARM_PATTERNS.items()}
    return {kind: listed for kind, listed in found.items() if listed}
