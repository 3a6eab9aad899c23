.PHONY: test-voice-training

# Needs spaCy's trained pipeline: python -m spacy download en_core_web_md
test-voice-training: install
	$(PYTHON) -m pytest -q -m servers tests/generation/test_grammar_training.py
