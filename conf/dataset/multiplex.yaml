defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Generated edge types, each with groups of its own; 300 nodes, 3 edge types
  kind: multiplex

_target_: runner.datasets.embedded_links.multiplex
nodes: 300
edge_types: 3
degree: 10
groups: 10
mixing: 0.05
seed: 0
