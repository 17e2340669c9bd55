"""The tokens of code with its formatting taken out, for fingerprints."""
