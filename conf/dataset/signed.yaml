defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Generated camps that trust their own; 300 nodes
  kind: signed, directed

_target_: runner.datasets.embedded_links.signed
nodes: 300
degree: 20
mixing: 0.1
seed: 0
