# @package _global_
# Chosen on the first fold's validation graphs.
model:
  dim: 64
train:
  epochs: 150
  lr: 0.002
  patience: 50
