about:
  summary: Gated convolutions in time around Chebyshev ones
  paper: Yu, Yin and Zhu, IJCAI 2018
  reads: series
  weights: true
  direction: false

_target_: runner.models.forecasting.stgcn.STGCN
dim: 32
layers: 2
window: 3
order: 2
