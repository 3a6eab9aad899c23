"""How a draft and its reasons look on a terminal and in --json."""

from typing import TYPE_CHECKING, Any

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from bot.cli.output import out

if TYPE_CHECKING:
    from agendas.content import ContentElement
    from bot.explaining import Explanation
    from bot.store.drafts import DraftRow


def draft_record(draft: "DraftRow") -> dict[str, Any]:
    fields = "id status kind title url topic sentiment opinion text held_because"
    return {field: getattr(draft, field) for field in fields.split()}


def match_record(match: "ContentElement") -> dict[str, Any]:
    return {
        "topic": match.topic,
        "news": match.news,
        "confidence": round(match.confidence, 3),
        "words": match.words,
        "evidence": match.evidence,
    }


def print_post(text: str) -> None:
    out.print(Padding(Text(text, style="green"), (0, 0, 0, 4), expand=False))


def print_draft(draft: "DraftRow") -> None:
    out.print(Text.assemble((f"{draft.id:<3} ", "cyan"), (draft.title or draft.topic, "bold")))
    print_post(draft.text)
    held = draft.status == "waiting" and draft.held_because
    notes = (draft.topic, draft.status, held and f"held because {held}")
    out.print("    " + " · ".join(note for note in notes if note), style="dim", end="\n\n")


def print_explanation(explanation: "Explanation") -> None:
    from bot.explaining import describe_xor

    rows = Table.grid(padding=(0, 2))
    rows.add_column(style="dim", no_wrap=True)
    rows.add_column(overflow="fold")

    def add(label: str, text: str, style: str = "") -> None:
        if text:
            rows.add_row(label, Text(text, style=style))

    add("Article", explanation.title or explanation.url, "bold")
    for match in explanation.matches:
        add("Matched", f"{match.topic}, by {', '.join(match.words) or 'meaning alone'}")
        add("Reading", f"{match.news} for {match.topic} (confidence {match.confidence:.2f})")
        add("Evidence", match.evidence)
    draft = explanation.draft
    add("Xor", describe_xor(draft) if draft else "")
    add("Outcome", f"{explanation.outcome}: {explanation.reason}")
    if draft:
        add(f"Draft {draft.id}", draft.text, "green")
        held = draft.status == "waiting" and draft.held_because
        add("Status", f"{draft.status}, since {held}" if held else draft.status)
    out.print(rows)
    out.print()
