about:
  summary: Papers that share authors; 14,376 papers, 20 venues as classes
  kind: edge features

_target_: runner.datasets.dblp_coauthor.load
source:
  repository: Jhy1993/HAN
  commit: 71bac29a07fb8fab908d50a806a7bc38aa6c6611
  folder: data/DBLP_four_area
  sha256:
    paper_author.txt: 8d5e93dd298b4ab5ac9e800405599a0ccad250f16028efe78b3e7e1ac16fde74
    paper_conf.txt: 43dfb296928f09d71b1e938fa34b952e1c7e280dd06d2b1e3ef8c5d5762beb86
    paper_term.txt: e8f22b835c51b9cd85f4ee7c8158db06f644dcae95660e9e822f69cd1df0ee18
  citation: >-
    Ji et al., "Graph Regularized Transductive Classification on Heterogeneous Information
    Networks", ECML PKDD 2010; Gao et al., "Graph-based Consensus Maximization among Multiple
    Supervised and Unsupervised Models", NIPS 2009; Li, Zhang and Song, "GCN-LASE", IJCAI 2019.
  terms: Academic and educational use only. No redistribution without permission.
