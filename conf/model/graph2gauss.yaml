# @package _global_
model:
  about:
    summary: A Gaussian for each node, from its features
    paper: Bojchevski and Guennemann, ICLR 2018
    reads: graph

  _target_: runner.models.embedding.graph2gauss.Graph2Gauss
  dim: 64
  hidden: 512
  hops: 1
  variances: false

train:
  epochs: 100
  lr: 0.001
  weight_decay: 0
