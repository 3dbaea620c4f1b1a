# @package _global_
# As in the authors' code.
dataset:
  normalize: false
