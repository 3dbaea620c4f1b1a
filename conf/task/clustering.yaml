about:
  summary: Group nodes by k-means on their embeddings
  metrics: nmi, ari (with labels), modularity

_target_: runner.tasks.clustering.Clustering
clusters: null  # null: as many as there are classes
supervised: null  # null: labels train the encoder if there are any
split: auto
