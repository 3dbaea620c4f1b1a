defaults:
  - override /task@_global_.task: link_prediction

about:
  summary: A piece of amazon with features; 511 products, 2 edge types
  kind: multiplex

_target_: runner.datasets.gatne_text.load
source:
  repository: THUDM/GATNE
  commit: e003ea7b3a8e7bd5dc986ca55cf4cb06444c4ea7
  folder: data/example
  sha256:
    train.txt: 2ffeb022b92eefa3eb071796464aad191aedb61550a80e0eb7d41f6c4b2413dc
    valid.txt: eb036cbc5856b638ae20c9c3c346e2ef5e0f79a011de2bc425dd9df7a5013fad
    test.txt: f52a16f52638e08d5ada8ccd77b06fc10ca4e26093e13a042ad3bb3e9a735209
    feature.txt: b3d9811c983957553f07840b9fdbbb41b497f3cb18ed49628bff269a8cc75103
  citation: >-
    Cen et al., "Representation Learning for Attributed Multiplex Heterogeneous Network", KDD 2019.
    The data is from Julian McAuley's Amazon collection.
