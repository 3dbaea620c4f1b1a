"""The dataset type and the readers that build it."""
