from agendas.errors import AgendaError
from generation.errors import GenerationError


class BotError(Exception):
    """A fault in the outside world, or in a request, worded for the operator."""


# The two cores cannot share a base class, since neither may import the other.
OPERATOR_ERRORS = (AgendaError, BotError, GenerationError)
