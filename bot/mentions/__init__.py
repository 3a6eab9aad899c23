"""Answering people who tag the bot."""
