# @package _global_
# Chosen on splits of the training edges of Bitcoin Alpha's published fold.
train: {epochs: 40, weight_decay: 0.01}
