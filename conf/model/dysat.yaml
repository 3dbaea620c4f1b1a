# @package _global_
model:
  about:
    summary: Attention within each snapshot, then over time
    paper: Sankar et al., WSDM 2020
    reads: snapshots
    weights: true
    direction: false

  _target_: runner.models.gnn.dysat.DySAT
  dim: 128
  layers: 1
  heads: 16
  dropout: 0.1
  temporal_dropout: 0
  history: 20
  steps: 4
  window: 10
  negatives: 10
  negative_weight: 0.3

train:
  epochs: 25
  lr: 0.01
  weight_decay: 0.00001  # the paper's 0.0005 collapses the learned inputs of a larger graph
  patience: 10
  probe_each_epoch: true
