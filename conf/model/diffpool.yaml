about:
  summary: Learned, hierarchical pooling of a graph
  paper: Ying et al., NeurIPS 2018
  reads: graph
  direction: false

_target_: runner.models.graph_level.diffpool.DiffPool
dim: 32
layers: 3
pools: 1
ratio: 0.1
link_weight: 1
entropy_weight: 0.1
