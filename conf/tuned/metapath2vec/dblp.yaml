# @package _global_
# The HAN paper's settings, and its best metapath.
view: APCPA
model: {dim: 64, window: 5}
