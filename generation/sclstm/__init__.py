"""Descriptions from an SC-LSTM with syntactic control (Deriu and Cieliebak, 2018)."""
