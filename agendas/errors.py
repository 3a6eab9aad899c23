class AgendaError(Exception):
    """A fault in an agenda, or in what reading an article needs, worded for the operator."""
