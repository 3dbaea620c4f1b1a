train.lr: tag(log, interval(0.005, 0.5))
train.weight_decay: tag(log, interval(0.000001, 0.01))
model.hops: range(1, 9)
