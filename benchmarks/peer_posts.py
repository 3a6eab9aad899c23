"""A small LLM's comment beside each post from `posts_to_judge`, as JSON lines for a judge."""

import json
import re
from pathlib import Path

import typer

from agendas.content import Article
from benchmarks.small_llm import SmallLlm, comment_prompt

BATCH = 10
_WHOLE_SENTENCES = re.compile(r".*[.!?][\"”']?(?=\s|$)", re.DOTALL)


def main(posts: Path, count: int = 100) -> None:
    """A sentence that the limit on tokens cut short is left off."""
    rows = [json.loads(line) for line in posts.read_text(encoding="utf-8").splitlines()[:count]]
    llm = SmallLlm()
    for start in range(0, len(rows), BATCH):
        batch = rows[start : start + BATCH]
        chats = [
            comment_prompt(Article(r["title"], r["text"]), r["topic"], r["stance"]) for r in batch
        ]
        for row, comment in zip(batch, llm.answer(chats), strict=True):
            whole = _WHOLE_SENTENCES.match(comment)
            print(json.dumps(row | {"peer": whole[0] if whole else comment}))


if __name__ == "__main__":
    typer.run(main)
