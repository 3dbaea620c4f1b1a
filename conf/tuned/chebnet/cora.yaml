# @package _global_
# The width of Kipf and Welling's run.
model:
  dim: 16
