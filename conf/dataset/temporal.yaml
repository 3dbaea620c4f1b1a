defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Generated groups whose members drift; 200 nodes, 8 snapshots
  kind: temporal

_target_: runner.datasets.embedded_links.temporal
nodes: 200
snapshots: 8
degree: 8
groups: 8
mixing: 0.05
drift: 0.2
seed: 0
