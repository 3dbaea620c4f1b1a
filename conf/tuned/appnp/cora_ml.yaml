# @package _global_
# The paper's settings, but for a tenth of its weight decay, which here covers both layers.
dataset:
  normalize: true
model:
  edge_dropout: 0.5
train:
  epochs: 1000
  monitor: accuracy
