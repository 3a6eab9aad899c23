"""The outside world: feeds, scheduler, store, channels and the command line."""
