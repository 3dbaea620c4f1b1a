# @package _global_
model:
  about:
    summary: A linear layer on smoothed features
    paper: Wu et al., ICML 2019
    reads: graph

  _target_: runner.models.gnn.sgc.SGC
  dim: 64
  hops: 2

train:
  lr: 0.05
  weight_decay: 0.00001
