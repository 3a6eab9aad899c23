class GenerationError(Exception):
    """A fault in a generator's input or model, worded for the operator."""
