# @package _global_
# Chosen on the first fold's validation graphs.
train:
  lr: 0.001
  patience: 15
