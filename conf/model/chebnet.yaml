about:
  summary: Chebyshev polynomials of the Laplacian
  paper: Defferrard et al., NeurIPS 2016
  reads: graph
  direction: false

_target_: runner.models.gnn.chebnet.ChebNet
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
order: 2
