defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Mail among 143 employees, in 16 snapshots
  kind: temporal

_target_: runner.datasets.messages.enron
source:
  repository: aravindsankar28/DySAT
  commit: 777f290dcef38c28c390ba4642ce45621e7cedb4
  folder: raw_data/Enron/enron_raw
  sha256:
    vis.digraph.allEdges.json: 3b3726baf82947943f75002ab17f8656041a307f2224f201292cb8f871edb516
  citation: >-
    Klimt and Yang, "The Enron Corpus: A New Dataset for Email Classification Research", ECML 2004;
    Sankar et al., "DySAT: Deep Neural Representation Learning on Dynamic Graphs via Self-Attention
    Networks", WSDM 2020.
