defaults:
  - override /task@_global_.task: graph_regression

about:
  summary: Solubility, log mol/L; 1,128 molecules
  kind: graphs

_target_: runner.datasets.molecules.load
source:
  repository: blackmints/3DGCN
  commit: 550fa682c74bda5b13c421306a100d684082decc
  folder: data
  sha256:
    delaney.sdf: 3c109df0dff83581f3bec8b20638be6f444811e05443cea1fc7961a9d5c59781
  citation: >-
    Delaney, Journal of Chemical Information and Computer Sciences, 2004; Cho and Choi, "Three-
    Dimensionally Embedded Graph Convolutional Network", arXiv 1811.09794.
