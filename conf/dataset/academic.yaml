about:
  summary: Generated authors, papers, venues and institutes; 300 authors, 3 classes
  kind: typed

_target_: runner.datasets.embedded.academic
authors: 300
seed: 0
metapaths:
  APA: [author-paper, paper-author]
  APVPA: [author-paper, paper-venue, venue-paper, paper-author]
  AIA: [author-institute, institute-author]
