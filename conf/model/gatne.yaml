# @package _global_
model:
  about:
    summary: GATNE-T, a vector for each node and edge type, by attention over the types
    paper: Cen et al., KDD 2019
    reads: relation_links
    direction: false

  _target_: runner.models.heterogeneous.gatne.TransductiveGATNE
  dim: 200
  edge_dim: 10
  attention_dim: 20
  aggregator: mean
  walks: 10
  walk_length: 10
  window: 2
  negatives: 5

train:
  epochs: 20
  lr: 0.05
  weight_decay: 0
  patience: 4
  probe_each_epoch: true
