# @package _global_
model:
  about:
    summary: Skip-gram over random walks
    paper: Perozzi, Al-Rfou and Skiena, KDD 2014
    reads: links
    weights: true

  _target_: runner.models.embedding.deepwalk.DeepWalk
  dim: 128
  walks: 10
  walk_length: 80
  window: 10
  objective: hierarchical
  negatives: 5
  subsample: 0.001

train:
  epochs: 1
  lr: 0.025
  weight_decay: 0
