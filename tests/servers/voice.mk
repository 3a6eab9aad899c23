PARSER := .servers/parser

.PHONY: test-voice-training
test-voice-training: install $(PARSER)/en_core_web_md
	PYTHONPATH=$(abspath $(PARSER)) $(PYTHON) -m pytest -q -m servers tests/generation

# spaCy's trained pipelines are not on PyPI. conda-forge's serves where micromamba is at hand.
$(PARSER)/en_core_web_md: | install
	if command -v micromamba >/dev/null; \
	then micromamba create --quiet --yes --no-deps --prefix $(abspath $(PARSER))-conda \
		-c conda-forge python=3.11 spacy-model-en_core_web_md && mkdir -p $(PARSER) && \
		find $(PARSER)-conda -maxdepth 4 -name 'en_core_web_md*' -path '*site-packages*' -prune \
			-exec cp -r {} $(PARSER) ';'; \
	else $(PYTHON) -m spacy download en_core_web_md -- --target $(PARSER); fi
