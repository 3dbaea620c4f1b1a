defaults:
  - override /task@_global_.task: graph_regression

about:
  summary: Hydration free energy, kcal/mol; 643 molecules
  kind: graphs

_target_: runner.datasets.molecules.load
source:
  repository: blackmints/3DGCN
  commit: 550fa682c74bda5b13c421306a100d684082decc
  folder: data
  sha256:
    freesolv.sdf: 9109c59521e78242a4807c89711a3f81e2e73383bebfb2044f14bc84c466baf1
  citation: >-
    Mobley and Guthrie, Journal of Computer-Aided Molecular Design, 2014; Cho and Choi, "Three-
    Dimensionally Embedded Graph Convolutional Network", arXiv 1811.09794.
