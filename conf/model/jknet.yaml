about:
  summary: Reads every GCN layer by concatenation, max or LSTM
  paper: Xu et al., ICML 2018
  reads: graph

_target_: runner.models.gnn.jknet.JKNet
dim: 32
layers: 4
dropout: 0.5
aggregator: concat
