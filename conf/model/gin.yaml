about:
  summary: Sums of neighbours through perceptrons
  paper: Xu et al., ICLR 2019
  reads: graph

_target_: runner.models.graph_level.gin.GIN
dim: 32
layers: 4
dropout: 0.2
learn_epsilon: false
