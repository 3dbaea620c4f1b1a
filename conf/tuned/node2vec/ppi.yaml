# @package _global_
# The paper's p and q.
model:
  p: 4
  q: 1
