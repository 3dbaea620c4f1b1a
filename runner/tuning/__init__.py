"""`python -m runner tune`: a search for settings, on validation scores alone."""
