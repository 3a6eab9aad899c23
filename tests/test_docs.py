import re

from docs.generate import DOCS, generated_pages


def test_generated_pages_are_current():
    for page, text in generated_pages().items():
        assert page.read_text(encoding="utf-8") == text, f"{page.name} is stale: run `make docs`"


def test_links_between_pages_lead_somewhere():
    broken = []
    for page in [DOCS.parent / "README.md", *DOCS.rglob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings}
