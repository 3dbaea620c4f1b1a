# @package _global_
# The authors' settings.
model:
  walks: 80
  walk_length: 40
  subsample: 0
