"""The check that a text says each fact once and nothing else. It sees delexicalised tokens."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from generation.meaning import Slot
from generation.sclstm.text import SENTENCE_ENDS, Tokens, is_placeholder


@dataclass(frozen=True)
class Guard:
    mentions: Mapping[str, str] = field(default_factory=dict)
    """For a feature that is said in words, the pattern that says it. The first to match wins."""
    stray: str = ""
    """What may not be left over once the mentions are taken out."""
    forbidden: str = ""
    """What may not occur anywhere."""

    def faults(self, slots: Collection[Slot], tokens: Tokens) -> list[str]:
        text = " ".join(tokens)
        said = Counter(token[1:-1] for token in tokens if is_placeholder(token))
        features = list(self.mentions)

        def take(match: re.Match[str]) -> str:
            said[features[int(str(match.lastgroup)[1:])]] += 1
            return "_"

        rest = self._any_mention.sub(take, text) if features else text
        wanted = {slot.feature for slot in slots if slot.filler or slot.feature in self.mentions}
        faults = [f"missing {feature}" for feature in sorted(wanted) if feature not in said]
        faults += [f"added {feature}" for feature in said if feature not in wanted]
        faults += [f"repeated {feature}" for feature, count in said.items() if count > 1]
        for pattern, where in ((self.stray, rest), (self.forbidden, text)):
            if pattern and (found := re.search(pattern, where)):
                faults.append(f"says {found[0]!r}")
        if not tokens or tokens[-1] not in SENTENCE_ENDS:
            faults.append("unfinished")
        return faults

    @cached_property
    def _any_mention(self) -> re.Pattern[str]:
        groups = (f"(?P<m{i}>{pattern})" for i, pattern in enumerate(self.mentions.values()))
        return re.compile(rf"(?<![\w<:-])(?:{'|'.join(groups)})(?![\w>-])", re.IGNORECASE)
