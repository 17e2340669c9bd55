"""The memls language server. Positions and URIs are converted here and nowhere else."""
