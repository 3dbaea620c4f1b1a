"""Hydra configuration. Being a package lets Hydra find it inside a wheel."""
