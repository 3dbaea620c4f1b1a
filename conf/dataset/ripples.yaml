defaults:
  - override /task@_global_.task: forecasting

about:
  summary: Generated series that spread along a ring
  kind: series

_target_: runner.datasets.embedded_numbers.ripples
nodes: 20
steps: 400
seed: 0
