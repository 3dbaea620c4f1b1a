about:
  summary: A graph convolution for each relation, optionally from shared bases
  paper: Schlichtkrull et al., ESWC 2018
  reads: relations

_target_: runner.models.heterogeneous.rgcn.RGCN
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
bases: null  # null: a matrix of its own for each relation
