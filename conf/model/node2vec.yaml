# @package _global_
model:
  about:
    summary: Skip-gram over walks biased to return or explore
    paper: Grover and Leskovec, KDD 2016
    reads: links
    weights: true

  _target_: runner.models.embedding.node2vec.Node2Vec
  dim: 128
  walks: 10
  walk_length: 80
  window: 10
  objective: negative
  negatives: 5
  subsample: 0.001
  p: 1
  q: 1

train:
  epochs: 1
  lr: 0.025
  weight_decay: 0
