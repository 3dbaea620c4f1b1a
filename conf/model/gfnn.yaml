about:
  summary: A perceptron on smoothed features
  paper: NT and Maehara, 2019
  reads: graph

_target_: runner.models.gnn.sgc.GfNN
dim: 64
hops: 2
dropout: 0.5
