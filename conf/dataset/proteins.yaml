defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Proteins; 1,113 graphs, 2 classes
  kind: graphs

_target_: runner.datasets.dgcnn_text.load
source:
  repository: muhanzhang/pytorch_DGCNN
  commit: 50f504131ca66382f3f078ae98e59aa3ae35b795
  folder: data/PROTEINS
  sha256:
    PROTEINS.txt: ed0730f9bf9da68aa6a8c80f2f2b6ecea5d05791ca254c709f3efab3b45d937b
  citation: >-
    Borgwardt et al., Bioinformatics, 2005; Morris et al., "TUDataset: A Collection of Benchmark
    Datasets for Learning with Graphs", 2020.
folds:
  repository: diningphil/gnn-comparison
  commit: c524e97193e31195370efc2c3c344dd1d8f5c460
  folder: data_splits/CHEMICAL
  sha256:
    PROTEINS_full_splits.json: 785c4225474a5467427b704e424602e6a4b88ebd3463cf152d3ec82d2422cd6a
  citation: >-
    Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
    Classification", ICLR 2020.
