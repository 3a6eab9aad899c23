"""Conversations: understanding a message, the answers, and the two ways to carry them."""
