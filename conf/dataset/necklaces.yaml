defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Generated rings of beads, each with a class and a number
  kind: graphs

_target_: runner.datasets.embedded_numbers.necklaces
graphs: 200
seed: 0
