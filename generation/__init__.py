"""How to say it: an induced grammar for opinions and an SC-LSTM for restaurants."""
