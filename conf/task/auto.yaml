about:
  summary: Whichever task the data suggests; the default for your own files
  metrics: those of that task
