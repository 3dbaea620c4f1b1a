# @package _global_
model:
  about:
    summary: Skip-gram over walks between nodes of like structure
    paper: Ribeiro, Saverese and Figueiredo, KDD 2017
    reads: links
    direction: false

  _target_: runner.models.embedding.struc2vec.Struc2Vec
  dim: 128
  walks: 10
  walk_length: 80
  window: 10
  objective: hierarchical
  negatives: 5
  subsample: 0.001
  layers: 4
  stay: 0.3
  compress: true
  compare: similar

train:
  epochs: 5
  lr: 0.025
  weight_decay: 0
