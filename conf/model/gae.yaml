# @package _global_
model:
  about:
    summary: GCN autoencoder of the edges
    paper: Kipf and Welling, NeurIPS workshops 2016
    reads: graph
    direction: false

  _target_: runner.models.embedding.gae.GAE
  dim: 16
  hidden: 32
  layers: 2
  dropout: 0
  residual: false
  norm: none

train:
  weight_decay: 0
