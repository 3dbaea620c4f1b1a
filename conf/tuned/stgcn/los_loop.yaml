# @package _global_
# A limit on the time that it takes.
train:
  epochs: 15
