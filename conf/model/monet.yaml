about:
  summary: Gaussian kernels over the degrees of an edge
  paper: Monti et al., CVPR 2017
  reads: graph

_target_: runner.models.gnn.monet.MoNet
dim: 32
layers: 2
dropout: 0.5
residual: false
norm: none
kernels: 3
