.PHONY: test-postgres
test-postgres: install
	tests/servers/with-postgres $(PYTHON) -m pytest -q -m '' tests/bot tests/servers/test_workers.py
