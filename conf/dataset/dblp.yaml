about:
  summary: Authors, papers, venues and terms; 4,057 authors, 4 classes
  kind: typed

_target_: runner.datasets.dblp.load
metapaths:
  APA: [author-paper, paper-author]
  APCPA: [author-paper, paper-venue, venue-paper, paper-author]
  APTPA: [author-paper, paper-term, term-paper, paper-author]
source:
  repository: Jhy1993/HAN
  commit: 71bac29a07fb8fab908d50a806a7bc38aa6c6611
  folder: data/DBLP_four_area
  sha256:
    author_label.txt: 0930fc9116caccc64e6a07a54164dfc9d2e21c9ed6e620f464a2b687b6e88281
    paper.txt: 61081bcd7fc02db8cd8544cddd20155d3da6145dc3d07f03b5cecb343328ab27
    paper_author.txt: 8d5e93dd298b4ab5ac9e800405599a0ccad250f16028efe78b3e7e1ac16fde74
    paper_conf.txt: 43dfb296928f09d71b1e938fa34b952e1c7e280dd06d2b1e3ef8c5d5762beb86
    paper_term.txt: e8f22b835c51b9cd85f4ee7c8158db06f644dcae95660e9e822f69cd1df0ee18
    term.txt: 63f9eb972db4c2cae6a9cd0b746f58e5012db87c72f0a25fd5de1b7d8d8eb2e7
  citation: >-
    Ji et al., "Graph Regularized Transductive Classification on Heterogeneous Information
    Networks", ECML PKDD 2010; Gao et al., "Graph-based Consensus Maximization among Multiple
    Supervised and Unsupervised Models", NIPS 2009;
    Wang et al., "Heterogeneous Graph Attention Network", WWW 2019.
  terms: Academic and educational use only. No redistribution without permission.
