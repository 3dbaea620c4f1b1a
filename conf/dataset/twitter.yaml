defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Ties among 9,990 Twitter users, 4 edge types
  kind: multiplex

_target_: runner.datasets.gatne_text.load
source:
  repository: THUDM/GATNE
  commit: e003ea7b3a8e7bd5dc986ca55cf4cb06444c4ea7
  folder: data/twitter
  sha256:
    train.txt: afe2fc57b2361eb4308592c4ed1eefba0c70783014402a34bedd10076d265274
    valid.txt: 524038e972710439b248e1ff848b34a579fa94793b47ced2f1f2be6e0a197e67
    test.txt: 8d55b1d71d5580cf3bd2317c727df6f10cc8f7a0d7472e3d41ab41fe0a66247c
  citation: >-
    Cen et al., "Representation Learning for Attributed Multiplex Heterogeneous Network", KDD 2019.
    The data is from SNAP's Higgs Twitter dataset.
