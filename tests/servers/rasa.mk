# Rasa needs Python below 3.11, so it gets an environment of its own.
RASA_ENV := .servers/rasa
RASA_VERSION := 3.6.21

.PHONY: test-rasa
test-rasa: install $(RASA_ENV)/installed
	RASA=$(abspath $(RASA_ENV))/bin/rasa $(PYTHON) -m pytest -m servers tests/servers/test_rasa.py

# uv finds or downloads a Python 3.10; conda-forge's serves where micromamba is at hand.
$(RASA_ENV)/installed: | install
	rm -rf $(RASA_ENV)
	$(PYTHON) -m pip install --quiet --upgrade --target .servers/uv uv==0.14.0
	if command -v micromamba >/dev/null; \
	then micromamba create --quiet --yes --prefix $(abspath $(RASA_ENV)) -c conda-forge python=3.10; \
	else .servers/uv/bin/uv venv --python 3.10 $(RASA_ENV); fi
	.servers/uv/bin/uv pip install --quiet --no-cache --python $(RASA_ENV)/bin/python \
		rasa==$(RASA_VERSION) 'setuptools<80'
	touch $@
