.PHONY: test-mastodon test-bluesky test-faults

test-mastodon: install .servers/snac/snac
	$(PYTHON) -m pytest -q -m servers tests/servers/test_mastodon.py

test-bluesky: install .servers/pds/node
	$(PYTHON) -m pytest -q -m servers tests/servers/test_bluesky.py

test-faults: install
	$(PYTHON) -m pytest -q -s -m servers tests/servers/test_faults.py

.servers/snac/snac:
	tests/servers/install-snac .servers/snac

.servers/pds/node:
	tests/servers/install-pds .servers/pds
