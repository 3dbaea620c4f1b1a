defaults:
  - override /task@_global_.task: sign_prediction

about:
  summary: Trust among 5,881 traders; 35,592 ratings
  kind: signed, directed

_target_: runner.datasets.signed_text.load
directed: true
separator: ","
source:
  repository: Starkiller13/LFN_project
  commit: afdf7f1e69d824f6044380969559fec91cfeee13
  folder: data
  sha256:
    soc-sign-bitcoinotc.csv.gz: 6424ac981dad3a019f697fc1b9fcd85c19d8d9f039797758e9ffb6fea100c373
  citation: >-
    Kumar, Spezzano, Subrahmanian and Faloutsos, "Edge Weight Prediction in Weighted Signed
    Networks", ICDM 2016. The data is from SNAP.
fold: null
