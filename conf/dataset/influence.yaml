defaults:
  - override /task@_global_.task: node_regression

about:
  summary: Generated; the number of a node depends on its neighbours
  kind: plain

_target_: runner.datasets.embedded_numbers.influence
nodes: 500
seed: 0
