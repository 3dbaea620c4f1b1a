about:
  summary: Mean, GCN, pooling or LSTM aggregation of neighbours
  paper: Hamilton, Ying and Leskovec, NeurIPS 2017
  reads: graph

_target_: runner.models.gnn.graphsage.GraphSAGE
dim: 64
layers: 2
dropout: 0.5
residual: false
norm: none
input_dropout: null  # null: as dropout
head: null  # linear: every layer is a hidden one, and a linear map follows
aggregator: mean
lstm_neighbours: 25
