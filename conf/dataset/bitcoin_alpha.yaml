defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Trust among 3,783 traders; 24,186 ratings
  kind: signed, directed

_target_: runner.datasets.signed_text.load
directed: true
separator: ","
source:
  repository: Starkiller13/LFN_project
  commit: afdf7f1e69d824f6044380969559fec91cfeee13
  folder: data
  sha256:
    soc-sign-bitcoinalpha.csv.gz: 3a178611b9c2f39c9a0dc75936f28557317f1733319b49da4838232b3757cd76
  citation: >-
    Kumar, Spezzano, Subrahmanian and Faloutsos, "Edge Weight Prediction in Weighted Signed
    Networks", ICDM 2016. The data is from SNAP.
fold:
  repository: huangjunjie-cs/SiGAT
  commit: 923f62c5a48d935298becbde1b21c2309516fbf6
  folder: experiment-data
  sha256:
    bitcoin_alpha-train-1.edgelist: fbd0e2a602f62e1a806c95c4c2c09d20035f729235bde6de15b0c8a0a49b655e
    bitcoin_alpha-test-1.edgelist: 805062beae9e978e881f551145474eb64a7605ebed4f09351226e81b8878ce56
    sign-bitcoin_alpha-node_dict.json: 11733db3f3e6b5e98e6604dcfe1cfed43fbd460318a846af9f8150c2f3a3012b
  citation: >-
    Huang et al., "Signed Graph Attention Networks", ICANN 2019.
