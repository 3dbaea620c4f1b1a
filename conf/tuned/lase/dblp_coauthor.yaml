# @package _global_
# The best on validation of dropout 0 or 0.3, and weight decay 0 or 0.0005.
model: {dropout: 0.3}
train: {epochs: 150, patience: 40, lr: 0.02, weight_decay: 0, monitor: accuracy}
