# @package _global_
model:
  about:
    summary: Edges of a bipartite graph, and walks within each side
    paper: Gao et al., SIGIR 2018
    reads: bipartite_links
    weights: true

  _target_: runner.models.heterogeneous.bine.BiNE
  dim: 128
  walks: 32
  stop: 0.15
  window: 5
  negatives: 4
  alpha: 0.1
  beta: 0.1
  gamma: 1

train:
  epochs: 100
  lr: 0.025
  weight_decay: 0
