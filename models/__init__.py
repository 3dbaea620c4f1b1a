"""The model contract and one module per method."""
