defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: Products viewed or bought together; 10,099 products, 2 edge types
  kind: multiplex

_target_: runner.datasets.gatne_text.load
source:
  repository: THUDM/GATNE
  commit: e003ea7b3a8e7bd5dc986ca55cf4cb06444c4ea7
  folder: data/amazon
  sha256:
    train.txt: 7f0bf710b34e020571a479b522d9cc9664e0dc5524d482b33fcc70f82293767a
    valid.txt: fbbc0658147b306d24ad9a8833c94fca8e603c90896b71d4f31bfde844c9676d
    test.txt: a62c291e1ac745081900db548e1972e68cb0bfe71426897401c88b289bab52db
  citation: >-
    Cen et al., "Representation Learning for Attributed Multiplex Heterogeneous Network", KDD 2019.
    The data is from Julian McAuley's Amazon collection.
