"""The peer for comments and descriptions: a small instruction-tuned model, run locally."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from agendas.content import Article
from benchmarks.timing import seconds_each

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
MAX_NEW_TOKENS = 60
LEAD_WORDS = 120
TIMED_CALLS = 10

Chat = list[dict[str, str]]


def comment_prompt(article: Article, topic: str, stance: str) -> Chat:
    lead = " ".join(article.text.split()[:LEAD_WORDS])
    return [
        {"role": "system", "content": f"You post for a group that is {stance} {topic}."},
        {
            "role": "user",
            "content": f"News: {article.title}\n{lead}\n\nYour group is {stance} {topic}. "
            "Write its opinion on this news as a social media comment "
            "of one or two short sentences.",
        },
    ]


def description_prompt(mr: str) -> Chat:
    return [
        {"role": "system", "content": "Describe the restaurant. State every fact and add none."},
        {"role": "user", "content": "name[Fig Tree], eatType[pub], food[French], area[riverside]"},
        {"role": "assistant", "content": "Fig Tree is a riverside pub that serves French food."},
        {"role": "user", "content": mr},
    ]


class SmallLlm:
    def __init__(self, dtype: str = "float32") -> None:
        from transformers import AutoModelForCausalLM, AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
        self.model: Any = AutoModelForCausalLM.from_pretrained(MODEL, dtype=dtype)

    def answer(self, chats: Sequence[Chat]) -> list[str]:
        inputs = self.tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt", return_dict=True
        )
        tokens = self.model.generate(**inputs, max_new_tokens=MAX_NEW_TOKENS, do_sample=False)
        answers = tokens[:, inputs["input_ids"].shape[1] :]
        return [
            text.strip() for text in self.tokenizer.batch_decode(answers, skip_special_tokens=True)
        ]


def time_peer(chats: Sequence[Chat]) -> list[float]:
    """Warm, one chat at a time, at its quicker precision, which depends on the processor."""
    calls = [[chat] for chat in chats[: TIMED_CALLS + 1]]
    llms = map(SmallLlm, ("float32", "bfloat16"))
    return min((seconds_each(llm.answer, calls)[1:] for llm in llms), key=median)
