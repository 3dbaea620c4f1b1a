defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Edits by 15,000 authors to 3,214 Wikipedia pages
  kind: bipartite

_target_: runner.datasets.bine_text.load
types: [author, page]
ratings: [rating_train.dat, ratindg_test.dat]  # the source's spelling
cases: [case_train.dat, case_test.dat]
metapaths:
  APA: [author-page, page-author]
source:
  repository: clhchtcjj/BiNE
  commit: c8a9827827002a4175a86ce0e95bdb15426abfec
  folder: data/wiki
  sha256:
    rating_train.dat: 74c0dfb047408043f3da3d3db7c326789f1878c886eb284e0b5e73810e15aabb
    ratindg_test.dat: 004f87572ba1566b8b98735b25c15eb8d23fd5f59920591732f11e0ea6dfd00f
    case_train.dat: 31e4102dee32e8bf198716c86c8bfba07cde253df0964182130f7077ae1c8b8f
    case_test.dat: d0a38c92d75ab666810166807737c7e66f459410689349a7c344dd0313f127a6
  citation: >-
    Gao, Chen, He and Zhou, "BiNE: Bipartite Network Embedding", SIGIR 2018.
