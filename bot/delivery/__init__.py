"""The outbox: the one place from which anything is sent."""
