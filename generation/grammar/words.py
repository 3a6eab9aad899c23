"""Small word lists that annotation and the checks share."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PRAISE = _words(
    """good great welcome encouraging heartening cheering excellent wonderful brilliant superb
    fantastic lovely terrific splendid marvellous promising pleasing positive happy fine sensible
    magnificent tremendous cracking glorious delightful hopeful reassuring"""
)
BLAME = _words(
    """bad sad grim unwelcome disappointing worrying troubling dispiriting discouraging depressing
    dreadful terrible awful dismal gloomy frustrating alarming bleak miserable painful poor
    disheartening rotten wretched appalling unsettling regrettable"""
)
APPRAISALS = dict.fromkeys(PRAISE, 1) | dict.fromkeys(BLAME, -1)
# Nouns whose appraising adjective can be changed without breaking an idiom.
APPRAISED = _words("news development story reading outcome result win decision ruling figures")
# Once is enough for each of these.
SENSES = {
    "GLAD": _words("glad pleased happy happier happily delighted thrilled pleasure smiling"),
    "SORRY": _words("sorry sad shame pity disappointed disappointing dismayed gutted unhappy"),
    "POLITE": _words("respect feelings personal offence spirit"),
    "WATCH": _words("watch watching eye tabs follow following follows attention"),
    "HOPE": _words("hope hoping hopeful fingers"),
}
# Words that show whose side the writer is on.
SIDED = _words(
    """support supports supporters back backs fans care cares critics critical concerns concerned
    doubts oppose opponents against rivals tackled"""
)
NEGATIONS = _words("not n't no never nothing nobody hardly")

FUNCTION_WORDS = _words(
    """a an the and but or so as at by for from in into of on to with about than that this these
    it its they them their we us our you is are was be been has have had do does did will would can
    could should not n't 's 'd 'll 're 've there what who X"""
)

UNCIVIL = re.compile(
    r"""\b(?:\w*fuck\w*|\w*shit\w*|cunt\w*|bitch\w*|bastard\w*|ass(?:es|holes?)?|arse(?:s|holes?)?
    |dick(?:s|heads?)?|pricks?|twats?|wank\w*|piss\w*|crap\w*|bollocks|damn\w*|wtf|sucks?|whores?
    |sluts?|idiot\w*|moron\w*|imbecil\w*|cretin\w*|retard\w*|stupid\w*|dumb\w*|fools?|clowns?
    |losers?|liars?|crooks?|scum\w*|vermin|parasites?|thugs?|traitors?|cowards?|muppets?
    |lunatics?|nutters?|psychos?|pathetic|brainless|evil|ugly|disgusting|corrupt|nazis?|fascists?
    |racists?|bigots?|nigg\w+|fag\w*|trann(?:y|ies)|p(?:a)?edo\w*|kill|die|hanged|shut\ up
    )\b""",
    re.IGNORECASE | re.VERBOSE,
)
