.PHONY: test-browser
test-browser: install
	@command -v chromium >/dev/null || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
		$$sudo apt-get update -qq && \
		$$sudo apt-get install -y -qq --no-install-recommends chromium >/dev/null; }
	$(PYTHON) -m pytest -q -m servers tests/servers/test_browser.py
