"""DeBERTa's vocabulary as a SentencePiece model.

Its published tokenizer.json would take the downloads past 400 MB, and 110 MB of memory.
Rebuild the bundled file with `python -m agendas.reading.training.vocabulary`.
"""

import base64
import json

from sentencepiece import sentencepiece_model_pb2

from agendas.reading.deberta import VOCABULARY_FILE
from agendas.reading.model_files import BUNDLED, DEBERTA


def convert_vocabulary() -> bytes:
    published = json.loads(DEBERTA.fetch("tokenizer.json").read_bytes())
    model = sentencepiece_model_pb2.ModelProto()  # type: ignore[attr-defined]  # made at import
    kinds = model.SentencePiece
    special = (kinds.CONTROL, kinds.CONTROL, kinds.CONTROL, kinds.UNKNOWN)
    for number, (piece, score) in enumerate(published["model"]["vocab"]):
        model.pieces.add(piece=piece, score=score, type=special[number] if number < 4 else None)
    rules = published["normalizer"]["normalizers"][1]["precompiled_charsmap"]
    model.normalizer_spec.precompiled_charsmap = base64.b64decode(rules)
    return bytes(model.SerializeToString())


if __name__ == "__main__":
    (BUNDLED / VOCABULARY_FILE).write_bytes(convert_vocabulary())
