# @package _global_
# The paper's p and q. Its one epoch leaves the vectors undertrained, by validation scores.
model:
  p: 0.25
  q: 0.25
train:
  epochs: 4
