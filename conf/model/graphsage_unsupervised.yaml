# @package _global_
model:
  about:
    summary: GraphSAGE trained on random-walk pairs
    paper: Hamilton, Ying and Leskovec, NeurIPS 2017
    reads: graph

  _target_: runner.models.embedding.unsupervised_graphsage.UnsupervisedGraphSAGE
  dim: 64
  layers: 2
  dropout: 0
  residual: false
  norm: none
  aggregator: mean
  lstm_neighbours: 25
  walk_length: 5
  negatives: 20

train:
  weight_decay: 0
