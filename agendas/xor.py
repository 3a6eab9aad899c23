from agendas.content import News
from agendas.schema import Stance


def xor(stance: Stance, news: News) -> int:
    """The sentiment toward the news, from -2 to 2: positive when it goes the agenda's way."""
    if news is News.UNSURE:
        return 0
    return stance.sentiment if news is News.GOOD else -stance.sentiment
