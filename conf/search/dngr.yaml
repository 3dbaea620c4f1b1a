train.lr: tag(log, interval(0.0003, 0.01))
model.dim: choice(16, 32, 64, 128)
model.dropout: range(0, 0.81, 0.1)
model.steps: choice(3, 5, 10)
