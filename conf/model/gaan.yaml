about:
  summary: Attention heads with learned gates
  paper: Zhang et al., UAI 2018
  reads: graph

_target_: runner.models.gnn.gaan.GaAN
dim: 32
layers: 2
dropout: 0.5
residual: false
norm: none
heads: 4
