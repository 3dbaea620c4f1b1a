defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Proteins with node attributes; 600 graphs, 6 classes
  kind: graphs

_target_: runner.datasets.tu.load
source:
  repository: RexYing/diffpool
  commit: 8dfb97cf60c2376ac804761837b9966f1d302acb
  folder: data/ENZYMES
  sha256:
    ENZYMES_A.txt: 5553c84f8f562f3e199dfd27192174f485e85c44c1357661098668937a739cbf
    ENZYMES_graph_indicator.txt: 95ba0fa47eba6f02e6b754a215dc66d5b49de3f45f57a128514301a8d7ed5f46
    ENZYMES_graph_labels.txt: 04743e08967e61e65cdacbb90f8df6ee53742b3d2e7b84675b85ebac70506856
    ENZYMES_node_labels.txt: 8263eb9b64efa231a5886343483ccfc0342f2407014763a8f738fd51c32ce770
    ENZYMES_node_attributes.txt: 305a8fc3b12f79fb844ef3374d6a3c8ceeb4887dd4f86bbfe37932c4c5434e7b
  citation: >-
    Borgwardt et al., Bioinformatics, 2005; Morris et al., "TUDataset: A Collection of Benchmark
    Datasets for Learning with Graphs", 2020.
folds:
  repository: diningphil/gnn-comparison
  commit: c524e97193e31195370efc2c3c344dd1d8f5c460
  folder: data_splits/CHEMICAL
  sha256:
    ENZYMES_splits.json: 105daf1c521fbbb05c1500fba13446d74d7d2a85d385b8e4b1f08b4b4e00541a
  citation: >-
    Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
    Classification", ICLR 2020.
