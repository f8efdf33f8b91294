"""The recipe for the local model's adapter. `python -m train` runs it."""
