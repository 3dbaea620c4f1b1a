about:
  summary: Generated communities with power-law degrees; 1,000 nodes, 5 classes
  kind: plain

_target_: runner.datasets.embedded.planted
nodes: 1000
degree: 20
classes: 5
mixing: 0.3
features: 0
seed: 0
