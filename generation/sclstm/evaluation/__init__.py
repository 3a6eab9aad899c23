"""The figures of Tables 3 to 6 in the paper."""
