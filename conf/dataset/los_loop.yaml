defaults:
  - override /task@_global_.task: forecasting

about:
  summary: Road speeds; 207 sensors, 2,016 steps of five minutes
  kind: series

_target_: runner.datasets.traffic.load
source:
  repository: lehaifeng/T-GCN
  commit: 219a2346f5bf68d54d91a948e7a41a08f9edc46b
  folder: data
  sha256:
    los_adj.csv: 7a6eb41e10677992b5af50f5ab187c6c05c5c3a92cb973950cfddbf857361e76
    los_speed.csv: 7b732d86ae32b2930595becba28aff39dacbfb2197e250fc0332e1744ce2cbf4
  citation: >-
    Zhao et al., "T-GCN: A Temporal Graph Convolutional Network for Traffic Prediction", IEEE
    Transactions on Intelligent Transportation Systems, 2020.
