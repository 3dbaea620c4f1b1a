# @package _global_
model:
  about:
    summary: Edge, node and global blocks
    paper: Battaglia et al., 2018
    reads: edges

  _target_: runner.models.graph_level.graph_network.GraphNetwork
  dim: 32
  layers: 3

train:
  lr: 0.003
