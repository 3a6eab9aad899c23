import pytest

from agendas.content import ContentElement, News, Reading
from agendas.schema import Agenda, Topic
from bot.holding import reason_to_hold

AGENDA = Agenda(name="Test", topics=[Topic(name="coal", stance="against")], publish="auto")


@pytest.mark.parametrize(
    ("news", "confidence", "gravity", "reason"),
    [
        (News.BAD, 0.95, "serious", ""),
        (News.GOOD, 0.95, "harm", ""),
        (News.BAD, 0.95, "harm", "hardship or harm"),
        (News.BAD, 0.75, "ordinary", "unclear"),
    ],
)
def test_gladness_at_harm_and_a_tentative_reading_wait(news, confidence, gravity, reason):
    reading = Reading((ContentElement("coal", news, confidence, gravity=gravity),))
    held = reason_to_hold(AGENDA, reading, backlog=False)
    assert reason in held if reason else not held
