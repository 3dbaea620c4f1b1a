defaults:
  - override /task@_global_.task: graph_classification

about:
  summary: Molecules; 188 graphs, 2 classes
  kind: graphs

_target_: runner.datasets.dgcnn_text.load
source:
  repository: muhanzhang/pytorch_DGCNN
  commit: 50f504131ca66382f3f078ae98e59aa3ae35b795
  folder: data/MUTAG
  sha256:
    MUTAG.txt: 5897dae243f6c773aab54ec99e86551c3b1e8601acef254714073042c632d30e
  citation: >-
    Debnath et al., Journal of Medicinal Chemistry, 1991; Morris et al., "TUDataset: A Collection of
    Benchmark Datasets for Learning with Graphs", 2020.
folds: null
