defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Molecules; 4,110 graphs, 2 classes
  kind: graphs

_target_: runner.datasets.dgcnn_text.load
source:
  repository: muhanzhang/pytorch_DGCNN
  commit: 50f504131ca66382f3f078ae98e59aa3ae35b795
  folder: data/NCI1
  sha256:
    NCI1.txt: 415d2e0861484c2baef1e40ee3ca62dd13c06d6b99549fb25774f43533e9321d
  citation: >-
    Wale, Watson and Karypis, Knowledge and Information Systems, 2008; Morris et al., "TUDataset: A
    Collection of Benchmark Datasets for Learning with Graphs", 2020.
folds:
  repository: diningphil/gnn-comparison
  commit: c524e97193e31195370efc2c3c344dd1d8f5c460
  folder: data_splits/CHEMICAL
  sha256:
    NCI1_splits.json: 1c961b85422fb557edade036f614869bb996323efd21dbfa4b40ff1b80304924
  citation: >-
    Errica, Podda, Bacciu and Micheli, "A Fair Comparison of Graph Neural Networks for Graph
    Classification", ICLR 2020.
