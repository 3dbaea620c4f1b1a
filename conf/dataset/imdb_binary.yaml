defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Networks of actors; 1,000 graphs, 2 classes
  kind: graphs

_target_: runner.datasets.dgcnn_text.load
source:
  repository: muhanzhang/pytorch_DGCNN
  commit: 50f504131ca66382f3f078ae98e59aa3ae35b795
  folder: data/IMDBBINARY
  sha256:
    IMDBBINARY.txt: 1068c698677c07c04f3ad56fc4a175cb2161523c840abfdaf50e101ecc30504f
  citation: >-
    Yanardag and Vishwanathan, "Deep Graph Kernels", KDD 2015; Morris et al., "TUDataset: A
    Collection of Benchmark Datasets for Learning with Graphs", 2020.
folds:
  repository: diningphil/gnn-comparison
  commit: c524e97193e31195370efc2c3c344dd1d8f5c460
  folder: data_splits/COLLABORATIVE_DEGREE
  sha256:
    IMDB-BINARY_splits.json: da73a722e88ee867b67e10efc2791c15fed0eab280c95269b9d814d145398d9a
  citation: >-
    Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
    Classification", ICLR 2020.
