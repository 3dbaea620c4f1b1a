about:
  summary: A GCN at each step, then an LSTM
  paper: Manessi, Rozza and Manzo, 2020
  reads: series
  weights: true

_target_: runner.models.forecasting.dynamic_gcn.DynamicGCN
dim: 32
