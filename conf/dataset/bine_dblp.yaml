defaults:
  - override /task@_global_.task: recommendation

about:
  summary: Papers of 6,001 authors at 1,308 venues
  kind: bipartite, weighted

_target_: runner.datasets.bine_text.load
types: [author, venue]
ratings: [rating_train.dat, rating_test.dat]
cases: []
metapaths:
  AVA: [author-venue, venue-author]
source:
  repository: clhchtcjj/BiNE
  commit: c8a9827827002a4175a86ce0e95bdb15426abfec
  folder: data/dblp
  sha256:
    rating_train.dat: fc7277a0e4092bf113157353716bba859588329e121eb720a16f9e5618542a76
    rating_test.dat: f3fb34459d9d91e84a0884d180ecf4297571149389c0e3dffe15345d085b818e
  citation: >-
    Gao, Chen, He and Zhou, "BiNE: Bipartite Network Embedding", SIGIR 2018.
