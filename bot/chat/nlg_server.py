"""The NLG endpoint on its own."""

from sanic import HTTPResponse, Request, Sanic, json

from bot.chat.nlg import Responses, generate
from bot.context import Bot
from bot.errors import OPERATOR_ERRORS
from bot.web.server import listen

MAX_REQUEST_BYTES = 10_000_000  # Rasa sends the whole conversation each time


def serve_nlg(bot: Bot, responses: Responses, host: str, port: int) -> None:
    app = Sanic("kibitz-nlg", configure_logging=False)
    app.config.REQUEST_MAX_SIZE = MAX_REQUEST_BYTES

    @app.post("/nlg")
    async def nlg(request: Request) -> HTTPResponse:
        try:
            return json(generate(bot, request.json, responses))
        except OPERATOR_ERRORS as error:
            return json({"error": str(error)}, status=400)

    app.run(sock=listen(host, port), single_process=True, motd=False, access_log=False)
