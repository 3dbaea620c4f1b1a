# @package _global_
model:
  about:
    summary: Multi-head attention over neighbours
    paper: Velickovic et al., ICLR 2018
    reads: graph

  _target_: runner.models.gnn.gat.GAT
  dim: 64
  layers: 2
  dropout: 0.6
  residual: false
  norm: none
  input_dropout: null  # null: as dropout
  head: null  # linear: every layer is a hidden one, and a linear map follows
  heads: 8
  out_heads: 1

train:
  lr: 0.005
