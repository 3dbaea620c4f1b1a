about:
  summary: Authors, papers and venues; 4,057 authors, 4 classes
  kind: typed

_target_: runner.datasets.gtn_zip.load
nodes: {author: 4057, paper: 14328, venue: 20}
centre: paper
metapaths:
  APA: [author-paper, paper-author]
  APCPA: [author-paper, paper-venue, venue-paper, paper-author]
source:
  repository: cenyk1230/gtn-data
  commit: 2351a2369c5cb5b1d45dae5e0f9a3067cf75d5ec
  sha256:
    gtn-dblp.zip: 77574f7052f6cc7e6ea4ba940bcdd9c887cc3bc7d5fb1934a7e5f2720bbdb99b
  citation: >-
    Yun et al., "Graph Transformer Networks", NeurIPS 2019. Ji et al., "Graph Regularized
    Transductive Classification on Heterogeneous Information Networks", ECML PKDD 2010; Gao et al.,
    "Graph-based Consensus Maximization among Multiple Supervised and Unsupervised Models", NIPS
    2009.
  terms: Academic and educational use only. No redistribution without permission.
