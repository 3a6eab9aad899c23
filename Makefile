PYTHON := .venv/bin/python
INSTALLED := .venv/installed

.PHONY: demo test install lint test-wheel docs constraints

demo: install
	@.venv/bin/kibitz demo

test: install
	$(PYTHON) -m pytest -q

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

lint: install
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Installs from a git URL, which builds the wheel, and runs the demo away from the checkout.
test-wheel:
	folder=$$(mktemp -d) && trap 'rm -rf "$$folder"' EXIT && cd "$$folder" && \
	python3 -m venv venv && \
	venv/bin/pip install --quiet --no-compile --constraint "$(CURDIR)/constraints.txt" \
		"git+file://$(CURDIR)" && \
	venv/bin/kibitz demo

docs: install
	$(PYTHON) -m docs.generate

# Pins what is installed now, without local build tags, so that the file works on any machine.
constraints:
	$(PYTHON) -m pip list --format freeze --exclude kibitz --exclude pip \
		| sed 's/+.*//' > constraints.txt

include $(wildcard tests/servers/*.mk)
