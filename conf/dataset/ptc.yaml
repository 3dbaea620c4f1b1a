defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Molecules; 344 graphs, 2 classes
  kind: graphs

_target_: runner.datasets.dgcnn_text.load
source:
  repository: muhanzhang/pytorch_DGCNN
  commit: 50f504131ca66382f3f078ae98e59aa3ae35b795
  folder: data/PTC
  sha256:
    PTC.txt: 711729eaf2a5308752aa7c11062dd99f645f978afc400909a5927051b314ec55
  citation: >-
    Toivonen et al., Bioinformatics, 2003; Morris et al., "TUDataset: A Collection of Benchmark
    Datasets for Learning with Graphs", 2020.
folds: null
