import pytest
import yaml
from typer.testing import CliRunner

from bot.cli.feeds import app
from bot.feeds.errors import FeedError
from bot.feeds.opml import read_opml

OPML = """<?xml version="1.0"?>
<opml version="2.0"><head><title>Mine</title></head><body>
<outline text="Local"><outline text="Café &amp; Co: news&#10;- more" xmlUrl="https://a.test/rss"/>
<outline title="Bare" xmlurl=" https://b.test/?feed=rss&copy=1&amp;n=2 "/></outline>
<outline xmlUrl="feed://c.test/rss"/><outline text="Again" xmlUrl="https://a.test/rss"/>
<outline text="Not on the web" xmlUrl="file:///rss"/></body></opml>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_export_becomes_a_feeds_block(tmp_path, encoding):
    (path := tmp_path / "mine.opml").write_text(OPML, encoding)
    printed = CliRunner().invoke(app, [str(path)]).output
    urls = ["https://a.test/rss", "https://b.test/?feed=rss&copy=1&n=2", "http://c.test/rss"]
    assert yaml.safe_load(printed) == {"feeds": urls}
    assert "# Café & Co: news - more\n" in printed


def test_a_long_list_is_read_to_its_end(tmp_path):
    outlines = "".join(f'<outline xmlUrl="https://a.test/{n}"/>' for n in range(3000))
    (path := tmp_path / "mine.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    assert len(read_opml(path)) == 3000


@pytest.mark.parametrize(
    ("text", "cause"), [("<rss/>", "not an OPML file"), ("<opml><body/></opml>", "lists no feeds")]
)
def test_another_file_gets_a_reason(tmp_path, text, cause):
    (path := tmp_path / "mine.opml").write_text(text)
    with pytest.raises(FeedError, match=cause):
        read_opml(path)
