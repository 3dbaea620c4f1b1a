# @package _global_
# The settings of Luo, Shi and Wu, NeurIPS 2024, who never stop early.
dataset:
  normalize: true
model:
  dim: 512
  layers: 2
  residual: true
  norm: layer
  input_dropout: 0
  head: linear
train:
  epochs: 1500
  lr: 0.001
  weight_decay: 0.0005
  monitor: accuracy
