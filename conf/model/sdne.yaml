# @package _global_
model:
  about:
    summary: Deep autoencoder of adjacency rows
    paper: Wang, Cui and Zhu, KDD 2016
    reads: links
    weights: true

  _target_: runner.models.embedding.sdne.SDNE
  dim: 128
  hidden: [256]
  alpha: 0.1
  beta: 5

train:
  epochs: 100
  lr: 0.003
  weight_decay: 0.0001
