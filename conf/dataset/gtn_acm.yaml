about:
  summary: Papers, authors and subjects; 3,025 papers, 3 classes
  kind: typed

_target_: runner.datasets.gtn_zip.load
nodes: {paper: 3025, author: 5912, subject: 57}
centre: paper
metapaths:
  PAP: [paper-author, author-paper]
  PSP: [paper-subject, subject-paper]
source:
  repository: cenyk1230/gtn-data
  commit: 2351a2369c5cb5b1d45dae5e0f9a3067cf75d5ec
  sha256:
    gtn-acm.zip: 7455a10368ccf38fde31e2ca8a49ae05fa2c7246aa16124aa5b9ba8a9624ba7b
  citation: >-
    Yun et al., "Graph Transformer Networks", NeurIPS 2019.
