"""Signs that a story must be left alone."""

import re

import numpy as np
import pycld2

from agendas.reading.inference import Floats
from agendas.reading.story import Story
from agendas.reading.words import phrase_pattern

# These words are only weighed with the story's meaning, so an everyday use does little harm.
_HARMS = {
    "death": """died, dies, dead, death, dying, killed, killing, fatal, fatally, fatality,
        fatalities, deadly, drowned, suicide, funeral, inquest, coroner, obituary, mourn, mourning,
        mourner, condolence, bereaved, passed away, bodies, perished, lost their lives, die, kill,
        tribute, in memory of, in honour of, widow, buried, burial, body of, remains of, grief,
        grieving, memorial, vigil, executed, execution""",
    "serious injury or illness": """injured, wounded, casualty, casualties, critical condition,
        intensive care, life-threatening, life-changing injuries, coma, paralysed, paralyzed,
        hospitalised, hospitalized, in hospital, to hospital, diagnosed with, terminally ill,
        cardiac arrest, heart attack, overdose, epidemic, outbreak, paramedic, victim, diagnosis,
        pandemic, life support, seriously ill, seriously hurt, ambulance, collapsed, tumour,
        chemotherapy, leukaemia, dementia, poisoned, poisoning, disappearance, missing""",
    "violent or sexual crime": """murder, murdered, manslaughter, homicide, stabbed, stabbing,
        shot dead, gunman, gunmen, gunfire, assault, assaulted, rape, raped, sexual abuse, sexually,
        abused, molested, paedophile, pedophile, kidnapped, kidnapping, abducted, hostage, torture,
        tortured, terrorist, terrorism, massacre, violence, riot, hijacked, hijacking, attacker,
        abuse, beaten up, robbery, arson, indecent, groomed, trafficking, sex offence, shooting""",
    "disaster": """disaster, earthquake, quake, tsunami, hurricane, typhoon, cyclone, tornado,
        wildfire, bushfire, landslide, mudslide, avalanche, eruption, flooding, famine, explosion,
        derailment, derailed, capsized, wreckage, evacuated, evacuation, rescuer, survivor, tragedy,
        tragic, state of emergency, flood, blaze, firefighter, rescued, sank, sinking, plane crash,
        car crash, collision, blizzard""",
    "war": """war, troops, soldier, airstrike, air strike, shelling, bombing, bombed, bomb, missile,
        invasion, militant, insurgent, militia, ceasefire, genocide, civilian, artillery, conflict,
        fighting, rebel, warship, no-fly zone, military action, armed group, refugee, cease-fire""",
    "accusation": """arrested, arrest, charged with, indicted, indictment, convicted, conviction,
        sentenced, jailed, guilty, on trial, prosecutor, prosecution, accused of, alleged,
        allegedly, allegation, suspect, bail, custody, police said, doping, drug test, drugs test,
        bribery, harassment, misconduct, accused, accuses, accusation, denies, denied any,
        wrongdoing, jury, court heard, plead, pleaded, pleading, prison, jail, criminal, corruption,
        scandal, tested positive, failed test, cheating, stole, fraud, disciplinary, racist,
        under investigation, contempt, extradition, charges""",
}
_HARM_PATTERNS = {kind: phrase_pattern(listed.split(",")) for kind, listed in _HARMS.items()}
# The close reading lets these pass when the story is about a law or a search. A post would not.
_GRAVE = """rape, raped, rapist, sexual abuse, sexual assault, paedophile, pedophile, manslaughter,
    massacre, genocide, inquest, death toll, wreckage, evacuate, evacuated, evacuation"""
_GRAVE_PATTERN = phrase_pattern(_GRAVE.split(","))
_FIGURES_OF_SPEECH = re.compile(
    r"""\b(?: dead[ -](?:rubber|heat|end|ball|lock|wood|last|and\ buried|in\ the\ water)
    | kill\w*\ off | (?:make|makes|made)\ a\ killing | sudden[ -]death | group\ of\ death
    | death\ knell | die[ -]hard | dying\ (?:minutes|seconds|moments|embers) | war\ of\ words
    | (?:price|trade|bidding|culture|talent)\ wars? | war\ chest | time\ bomb | landslide\ victory
    )\b""",
    re.VERBOSE,
)
_HARDSHIP = re.compile(
    r"""\b(?: redundan(?:t|cy|cies) | lay-?offs? | (?:laid|lay|lays|laying)\ off | livelihoods?
    | job\ (?:loss|cut)\w* | (?:jobs|posts|roles)\ (?:\w+\ ){0,3}(?:go|lost|cut|axed|risk|threat)
    | (?:los|cut|ax|shed|slash|cost|threat)\w*\ (?:\S+\ ){0,4}(?:jobs|staff|workers)
    | out\ of\ work | bankrupt\w* | insolven\w+ | into\ administration | evict\w* | repossess\w*
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)


def harm_counts(story: Story) -> Floats:
    """How many different words of harm the headline, the opening and the body have, as logs."""
    title, opening, body = (
        sum(map(len, _harm_words(text).values()))
        for text in (story.title, story.opening, story.body)
    )
    counts = title, opening, body * 300 / max(len(story.words), 300)
    return np.array(np.log1p(counts), dtype=np.float32)


def has_grave_headline(story: Story) -> bool:
    return bool(_GRAVE_PATTERN.search(story.title))


def mentions_hardship(story: Story) -> bool:
    return bool(_HARDSHIP.search(f"{story.title}. {story.body}"))


def mentions_harm(text: str) -> bool:
    """A quick and wary test for a short text: it goes by the words alone."""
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
    if text.istitle():
        return None  # only names, as in "Real Madrid 2-1 Bayern München"
    reliable, _, ((name, code, _, _), *_) = pycld2.detect(text, isPlainText=True)
    return name.replace("_", " ").title() if reliable and code not in ("en", "sco", "un") else None


def _harm_words(text: str) -> dict[str, set[str]]:
    literal = _FIGURES_OF_SPEECH.sub("", text.lower())
    found = {kind: set(pattern.findall(literal)) for kind, pattern in _HARM_PATTERNS.items()}
    return {kind: listed for kind, listed in found.items() if listed}
