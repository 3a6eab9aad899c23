"""A web site on loopback, and feeds to put on it."""

import threading
from contextlib import suppress
from datetime import UTC, datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sqlalchemy import select

from bot.store.articles import ArticleRow, FeedRow

NOW = datetime(2026, 5, 4, 12, tzinfo=UTC)


class Site:
    """A route is a body, a (status, headers, body), or a function that takes the handler."""

    def __init__(self, tls=None):
        self.routes, self.requests, self.closing = {}, [], threading.Event()
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append((self.path, self.headers))
                with suppress(OSError):
                    route = site.routes.get(self.path, (404, {}, ""))
                    if answer := route(self) if callable(route) else route:
                        self.answer(*answer if isinstance(answer, tuple) else (200, {}, answer))

            def answer(self, status, headers, body):
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else body)

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

        self.server = Server(("127.0.0.1", 0), Handler)
        if tls:
            self.server.socket = tls.wrap_socket(self.server.socket, server_side=True)
        self.port = self.server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def paths(self):
        return [path for path, _ in self.requests]

    def close(self):
        self.closing.set()
        self.server.shutdown()
        self.server.server_close()


def redirect(location, status=302):
    return status, {"Location": location}, ""


def item(title="", link="", text="", **more):
    parts = {"title": title, "link": link, "description": text, **more}
    return f"<item>{''.join(f'<{k}>{escape(v)}</{k}>' for k, v in parts.items() if v)}</item>"


def rss(*items):
    return f"<rss version='2.0'><channel><title>Town News</title>{''.join(items)}</channel></rss>"


def stored(db):
    with db.reading() as session:
        return session.scalars(select(ArticleRow).order_by(ArticleRow.id)).all()


def feed_row(db, url):
    with db.reading() as session:
        return session.scalars(select(FeedRow).where(FeedRow.url == url)).one()
