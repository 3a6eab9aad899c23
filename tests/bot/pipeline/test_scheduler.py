import time
from datetime import UTC, datetime

import pytest

from agendas.errors import AgendaError
from bot import scheduler
from bot.cli.startup import action_runner
from bot.jobs import Shift
from bot.roster import Roster


class Recorder:
    def __init__(self):
        self.swept = []

    def sweep(self, bots, fresh_for):
        self.swept.append([bot.agenda.name for bot in bots.values()])


def test_an_edit_is_picked_up_and_a_broken_one_is_not(db, town_agenda, caplog):
    path = town_agenda()
    roster = Roster([path], action_runner(), db)
    town_agenda(stance="against")
    assert roster.bots()[0].agenda.topics[0].stance == "against"
    town_agenda(stance="sideways")
    for _ in range(2):
        assert roster.bots()[0].agenda.topics[0].stance == "against"
    assert caplog.text.count("Town.yaml:5") == 1


def test_two_agendas_cannot_share_a_name(db, town_agenda, tmp_path):
    path, twin = town_agenda(), tmp_path / "twin.yaml"
    twin.write_text(path.read_text().replace("name: Town", "name: TOWN"))
    with pytest.raises(AgendaError, match="same `name`"):
        Roster([path, twin], action_runner(), db)


def test_each_agenda_is_swept_at_its_own_interval(db, town_agenda, monkeypatch):
    paths = [town_agenda("every: 10m", name="Often"), town_agenda("every: 20m", name="Seldom")]
    recorder = Recorder()
    timetable = scheduler.Timetable(Roster(paths, action_runner(), db), recorder)
    for minute in (0, 5, 10, 15, 20):
        monkeypatch.setattr(scheduler, "monotonic", lambda minute=minute: minute * 60)
        timetable.sweep_due()
    assert recorder.swept == [["Often", "Seldom"], ["Often"], ["Often", "Seldom"]]


def test_the_scheduler_drafts_by_itself(db, kibitz, newsstand, town, town_agenda):
    if not db.path:
        pytest.skip("on PostgreSQL the workers draft")
    newsstand.publish(*town["coal-mine"])
    agenda = town_agenda()
    running = scheduler.start_scheduler(Roster([agenda], action_runner(), db))
    deadline = time.monotonic() + 60
    while not newsstand.fetched and time.monotonic() < deadline:
        time.sleep(0.02)
    running.shutdown()
    assert [draft["topic"] for draft in kibitz("drafts", agenda, "--json").records] == ["coal"]


def test_a_pick_that_cannot_be_made_is_reported_once(db, tmp_path, caplog):
    (tmp_path / "venues.csv").write_text("name,area\nZed,north\n")
    path = tmp_path / "guide.yaml"
    path.write_text(
        f"name: {db.engine.name} guide\nrestaurants: venues.csv\npace: {{timezone: UTC}}\n"
        f"picks: {{at: {datetime.now(UTC):%H:%M}, where: {{area: south}}}}"
    )
    [bot] = Roster([path], action_runner(), db).bots()
    for shift in (Shift(), Shift()):
        shift.tend(bot)
        assert len(shift.troubles) == 1
    assert caplog.text.count("picks.where") == 1
