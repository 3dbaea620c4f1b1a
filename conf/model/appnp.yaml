about:
  summary: A perceptron, then personalised PageRank
  paper: Gasteiger et al., ICLR 2019
  reads: graph

_target_: runner.models.gnn.appnp.APPNP
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
hops: 10
teleport: 0.1
edge_dropout: 0
