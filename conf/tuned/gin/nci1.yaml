# @package _global_
# Chosen on the first fold's validation graphs.
train:
  epochs: 120
  lr: 0.005
  patience: 40
