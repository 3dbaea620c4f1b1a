about:
  summary: Co-authors in computer science; 18,333 authors, 15 classes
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
    coauthor_cs.npz: 48e79e9e838aab635ca8fff852d25cb804c0d8ed79e5bae0f1a8f2d147b2188d
  citation: >-
    Shchur, Mumme, Bojchevski and Guennemann, "Pitfalls of Graph Neural Network Evaluation", 2018.
split:
  repository: LUOyk1999/tunedGNN
  commit: 23f9604e8b13a9a6d3faa2f691cd844006979153
  folder: medium_graph/data
  sha256:
    coauthor-cs_split.npz: b8c46a38d93b1f9d6b8b8ab944d870e8d44ccdde0639188681e0d38212480ec5
  citation: >-
    Luo, Shi and Wu, "Classic GNNs are Strong Baselines: Reassessing GNNs for Node Classification",
    NeurIPS 2024.
