about:
  summary: Write a vector for each node, from the whole graph
  metrics: none

_target_: runner.tasks.embedding.Embedding
formats: [csv]  # any of csv, npz and word2vec
