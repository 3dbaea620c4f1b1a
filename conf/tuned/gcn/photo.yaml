# @package _global_
# The settings of Luo, Shi and Wu, NeurIPS 2024, who never stop early.
dataset:
  normalize: true
model:
  dim: 256
  layers: 6
  residual: linear
  norm: layer
  input_dropout: 0
  head: linear
train:
  epochs: 1000
  patience: null
  lr: 0.001
  weight_decay: 0.00005
  monitor: accuracy
