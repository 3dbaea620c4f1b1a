# @package _global_
# A graph this small can afford to compare every pair.
model:
  compare: all
