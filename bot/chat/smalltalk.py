"""Greetings, help, thanks, and the truth about what is talking."""

from bot.chat import dining
from bot.chat.dialogue import Dialogue
from bot.chat.guide import FACETS
from bot.chat.phrasing import listing

_LISTED_TOPICS = (20, 8, 3, 1)  # tried in turn, where an answer has a limit


def identify(dialogue: Dialogue) -> None:
    agenda = dialogue.bot.agenda
    if agenda.operator:
        dialogue.say(f"I'm a bot, not a person. I am run by {agenda.operator.rstrip('.')}.")
    else:
        dialogue.say(f"I'm a bot, not a person. I speak for {agenda.name.rstrip('.')}.")
        dialogue.say("I haven't been told who runs me.", optional=True)
    if agenda.topics:
        dialogue.say("My opinions take their side, so I am not neutral.", optional=True)
    dialogue.memory.asked = dialogue.pending


def greet(dialogue: Dialogue) -> None:
    dialogue.say(f"Hello! I'm the {dialogue.bot.agenda.name.removeprefix('The ')} bot.")
    say_what_it_covers(dialogue)


def give_help(dialogue: Dialogue) -> None:
    say_what_it_covers(dialogue)
    if topics := dialogue.bot.agenda.topics:
        name = topics[0].name
        dialogue.say(
            f"Try “What do you think about {name}?” or “Anything new on {name}?”, "
            "or paste an article or its link.",
            optional=True,
        )
    if dialogue.guide.venues:
        dialogue.say(
            "Tell me a cuisine, an area or a price, then ask for the address or “anything else?”.",
            optional=True,
        )
    dialogue.say("After an answer, try “why?”, “shorter” or “say it differently”.", optional=True)
    dialogue.memory.asked = dialogue.pending


def acknowledge(dialogue: Dialogue) -> None:
    # After a stranger's claim, even "All right" could be read as agreeing with it.
    dialogue.memory.about_strangers_content = bool(dialogue.message.foreign)
    if (
        dialogue.message.says("thanks?|thx|ty|cheers|ta|appreciated?")
        and dialogue.intent == "thank"
    ):
        dialogue.say(dialogue.rng.choice(("You're welcome.", "My pleasure.", "Any time.")))
    elif dialogue.intent == "deny" and dialogue.pending == "contact":
        dialogue.say("All right. Say “anything else?” if you'd like another suggestion.")
    else:
        dialogue.say("All right. What else can I do for you?")


def say_goodbye(dialogue: Dialogue) -> None:
    is_thanked = dialogue.message.says("thanks?")
    dialogue.say("You're welcome. Goodbye!" if is_thanked else "Goodbye!")


def decline(dialogue: Dialogue) -> None:
    is_understood = dialogue.intent == "find_restaurant" or (
        dialogue.intent == "out_of_scope" and len(dialogue.message.tokens) > 2
    )
    dialogue.say("Sorry, I can't help with that." if is_understood else "Sorry, I didn't get that.")
    if dialogue.pending in FACETS and not dialogue.venue:
        dining.ask(dialogue, dialogue.pending)
    else:
        say_what_it_covers(dialogue)


def say_what_it_covers(dialogue: Dialogue) -> None:
    names = [topic.name for topic in dialogue.bot.agenda.topics]
    for count in _LISTED_TOPICS:
        topics = names[:count] + (["more"] if names[count:] else [])
        skills = [f"talk about {listing(topics)}"] if topics else []
        skills += ["find you somewhere to eat"] if dialogue.guide.venues else []
        text = f"I can {', or '.join(skills)}."
        if skills and dialogue.has_room_for(text):
            dialogue.say(text)
            return
