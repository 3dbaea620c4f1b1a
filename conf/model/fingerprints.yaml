about:
  summary: Neural fingerprints, with weights for each degree
  paper: Duvenaud et al., NeurIPS 2015
  reads: graph

_target_: runner.models.graph_level.fingerprints.NeuralFingerprints
dim: 32
layers: 3
bits: 128
most_degree: 5
