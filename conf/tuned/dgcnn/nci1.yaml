# @package _global_
# Chosen on the folds' validation graphs.
train:
  epochs: 150
  lr: 0.002
  patience: 50
