"""What sort of thing a topic's name is, which decides the wording that suits it."""

import re

from agendas.schema import Kind, Topic


def _listed(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in text.split())


_TEAMS = _listed("""arsenal chelsea liverpool everton tottenham fulham brentford burnley watford
    aston_villa west_ham crystal_palace nottingham_forest celtic hibernian barcelona real_madrid
    atletico_madrid juventus ajax benfica bayern_munich borussia_dortmund ac_milan inter_milan
    inter_miami psg paris_saint_germain saracens harlequins leinster munster all_blacks""")
_TEAM_WORDS = _listed("""fc afc cf rfc rufc ccc utd rovers wanderers athletic albion hotspur
    rangers argyle harriers xv team squad lionesses wallabies springboks sox yankees mets
    dodgers cubs lakers celtics knicks bulls warriors giants patriots cowboys packers steelers
    chiefs eagles tigers lions bears sharks saints raptors 49ers rhinos wolves spurs""")
_SPORTS = _listed("football soccer rugby cricket hockey netball basketball baseball")
_SPORT_WORDS = _SPORTS | _listed("fc striker midfielder goalkeeper league cup derby nba nfl")
_COMPETITIONS = _listed("cup league championship trophy")
_ORGANISATIONS = _listed("""industry sector lobby government administration council party monarchy
    regulator police army press company bank union association society trust foundation institute
    university college agency authority commission committee ministry department parliament court
    service museum library theatre orchestra club federation hospital church""")
_FIRM_WORDS = _listed("inc ltd plc llc co corp group airlines airways motors sons")
_PRODUCT_WORDS = _listed("""windows android linux firefox chrome playstation xbox kindle switch
    chatgpt minecraft fortnite""")
_CAUSES = _listed("""brexit obamacare medicare medicaid ai ubi act bill agreement coal rights reform
    housing wage tax""")
_CAUSE_OPENINGS = _listed("renewable nuclear solar wind clean climate public free electric fossil")
_ABSTRACT_NOUN = re.compile(r"(?!boeing|sporting).{3,}(?:ing|tion|ism|ence|ity)")
_GIVEN_NAMES = _listed("""mr mrs ms dr sir dame lord lady professor president senator mayor
    councillor governor pope aaron adam alan alex alexandria alice amy andrew andy angela anna anne
    anthony barack ben bernie bill billie bob boris brad brian bruce carlos caroline catherine
    charles charlie charlotte chris claire coco cristiano dan daniel david diane donald dua ed
    edward elizabeth ellen elon elton emily emma emmanuel eric frank gareth gary gavin george
    gordon greg greta hannah harry helen henry hillary iga jack james jamie jane jannik jason jeff
    jennifer jeremy jessica jim jo joe john jonathan jose jude julia justin kamala kate keir kelly
    kevin kim kylian lando laura lebron lewis lionel lisa liz lucy luke marcus maria mark martin
    mary matt matthew max meryl michael michelle mike mo mohamed nancy naomi narendra nick nicola
    nigel novak olivia owen patrick paul paula peter phil rachel rafael rebecca richard rishi rob
    robert roger ronnie rory ruth ryan sadiq sam sarah scott sean serena simon simone sophie
    stephen steve steven susan taylor theresa thomas tiger tim tom tony usain venus vladimir wayne
    william xi""")
_PREPOSITIONS = _listed("of for in on to at against from with without by over under")
_ACTIONS = _listed("""banning saving cutting raising ending protecting taxing scrapping closing
    keeping planting feeding helping reducing stopping abolishing legalising legalizing eating
    nationalising buying defunding renaming repealing lowering expanding building""")
_GROUPS = _listed("""americans muslims jews christians hindus sikhs catholics protestants mormons
    quakers travellers""")
_MEMBERS = ("ists", "crats", "icans", "ians", "inos", "atives", "Tories")  # "Senate Democrats are"
_ONE_BODY = _listed("United Nations Masters")  # "the Six Nations is"
_PLURALS = _listed("people police cattle children women men livestock")
_SINGULARS = _listed("""news diabetes measles rabies gas darts billiards bowls physics politics
    economics athletics gymnastics mathematics maths ethics genetics robotics logistics aerobics
    asbestos chaos biogas pilates esports series""")


def infer_form(topic: Topic) -> tuple[Kind, bool]:
    """The topic's kind, and whether it takes "are". What the operator gave is kept."""
    name = _words(topic.name) or [topic.name]
    kind = topic.kind or _infer_kind(name, topic)
    return kind, _infer_plural(name, kind) if topic.plural is None else topic.plural


def _infer_kind(name: list[str], topic: Topic) -> Kind:
    has_article = len(name) > 1 and name[0].lower() == "the"
    name = name[has_article:]
    lower = [word.lower() for word in name]
    head = name[_head(name)]
    if " ".join(lower) in _TEAMS or head.lower() in ("team", "squad", "fc", "xi"):
        return "team"
    if head.lower() in _ORGANISATIONS and (has_article or head.istitle()):
        return "organisation"
    if head.lower() in _GROUPS:
        return "cause"
    if head.islower():  # "ID cards" and "Scottish independence", but "Welsh rugby"
        return "team" if head in _SPORTS and name[0].endswith(("sh", "ch")) else "cause"

    if head.lower() in _COMPETITIONS:
        return "organisation"
    if not _TEAM_WORDS.isdisjoint(lower) or (name[1:] and lower[-1] in ("united", "city", "town")):
        return "team"
    if not _FIRM_WORDS.isdisjoint(lower):
        return "organisation"
    if not _PRODUCT_WORDS.isdisjoint(lower) or re.match("i[A-Z]", head):
        return "product"
    if not has_article and 1 < len(name) < 5 and lower[0] in _GIVEN_NAMES:
        return "person"
    if head.lower() in _CAUSES or lower[0] in _CAUSE_OPENINGS or re.fullmatch("[A-Z]+s", head):
        return "cause"
    if not _SPORT_WORDS.isdisjoint(_words(" ".join(topic.keywords).lower())):
        return "team"
    if not has_article and len(name) == 2 and name[0].istitle() and name[1] in topic.keywords:
        return "person"  # known by the surname alone
    if head.istitle() and _ABSTRACT_NOUN.fullmatch(head.lower()):  # capitals typed by habit
        return "cause"
    return "organisation"  # of all the wordings, this fits any proper name best


def _infer_plural(name: list[str], kind: Kind) -> bool:
    position = _head(name)
    head = name[position]
    if kind == "team":  # "Arsenal are", but "Welsh rugby is"
        return not head.islower() or _looks_plural(head)
    if kind == "person" or name[0].lower() in _ACTIONS:
        return False
    if kind != "cause" and not head.islower():  # "the Greens are", but "Siemens is"
        is_group = len(name) <= 3 and name[0].lower() == "the" and _ONE_BODY.isdisjoint(name)
        return (is_group and _looks_plural(head)) or head.endswith(_MEMBERS)
    return name[position - 1] in ("and", "&") or (
        not head.isupper() and _looks_plural(head.lower())
    )


def _words(text: str) -> list[str]:
    return re.findall(r"[\w&'’-]+", text)


def _head(name: list[str]) -> int:
    """The position of the noun that a verb agrees with: "cuts" in "cuts to legal aid"."""
    return next((n for n, word in enumerate(name) if n and word in _PREPOSITIONS), len(name)) - 1


def _looks_plural(word: str) -> bool:
    if word in _SINGULARS or word.endswith(("ss", "us", "sis", "nis", "bis")):
        return False
    return word in _PLURALS or word.endswith("s")
