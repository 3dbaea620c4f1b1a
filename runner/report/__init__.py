"""`python -m runner report`: a comparison of the runs in a folder. It never imports torch."""
