about:
  summary: Generated classes that follow from neighbours' features times edges'; 2,000 nodes
  kind: edge features and labels

_target_: runner.datasets.embedded_links.attributed
nodes: 2000
degree: 6
features: 6
seed: 0
