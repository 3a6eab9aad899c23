from tests.bot.publishing.drafting import add_draft, bot_with

AGENDA = """
name: Riverside
topics: [{name: cycling, stance: for}]
channels:
  - type: Discord
    url: ${DISCORD_HOOK}
"""


def test_pause_dry_run_settle_and_retract(db, kibitz, discord, tmp_path, monkeypatch):
    monkeypatch.setenv("DISCORD_HOOK", discord.settings["url"] + "\n")
    (agenda := tmp_path / "agenda.yml").write_text(AGENDA)
    number = add_draft(bot_with(db))

    kibitz("pause", agenda)
    kibitz("run", agenda, "--once")
    kibitz("resume", agenda)
    rehearsal = kibitz("run", agenda, "--dry-run")
    assert '"content": "Good news for cycling.' in rehearsal.out + rehearsal.err
    assert not discord.requests

    discord.faults = [500]
    kibitz("run", agenda, "--once")
    assert f"Draft {number} on discord is held" in kibitz("status", agenda, code=1).out
    kibitz("settle", agenda, number, code=2)
    kibitz("settle", agenda, number, "--resend")
    kibitz("run", agenda, "--once")
    assert len(discord.posts) == 1
    kibitz("status", agenda)

    assert kibitz("retract", agenda, number).out == f"Draft {number}, discord: deleted\n"
    assert not discord.posts
    assert "has no draft 99" in kibitz("retract", agenda, 99, code=1).err
