about:
  summary: Co-authors in physics; 34,493 authors, 5 classes
  kind: plain

_target_: runner.datasets.csr_archive.load
binary: true
normalize: false
largest_component: false
source:
  repository: EdisonLeeeee/GraphData
  commit: d0e580f71c774f6802b1e0db1b7c8b6a1122e423
  folder: datasets
  sha256:
    coauthor_phy.npz: 121a85ee9fac9859693e649d3e9f3561e3a23a9aa4d8e8951e9e3eec8e9b52ef
  citation: >-
    Shchur, Mumme, Bojchevski and Guennemann, "Pitfalls of Graph Neural Network Evaluation", 2018.
split:
  repository: LUOyk1999/tunedGNN
  commit: 23f9604e8b13a9a6d3faa2f691cd844006979153
  folder: medium_graph/data
  sha256:
    coauthor-physics_split.npz: 2034eb90f5ff80eee0e371cc05b20690a16786fb085924b9166c83361fbbcb39
  citation: >-
    Luo, Shi and Wu, "Classic GNNs are Strong Baselines: Reassessing GNNs for Node Classification",
    NeurIPS 2024.
