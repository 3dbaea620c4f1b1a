# @package _global_
model:
  about:
    summary: First- and second-order proximity from sampled edges
    paper: Tang et al., WWW 2015
    reads: links
    weights: true

  _target_: runner.models.embedding.line.LINE
  dim: 128
  order: both
  samples: 200
  negatives: 5

train:
  epochs: 1
  lr: 0.025
  weight_decay: 0
