source: >-
  Gasteiger, Bojchevski and Guennemann, "Predict then Propagate", ICLR 2019, as others quote it
overrides:
  - model=appnp
  - dataset=cora_ml
  - dataset.largest_component=true
  - task.split=twenty_per_class
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
control: {name: no hops, overrides: [model.hops=0]}
metrics:
  accuracy:
    published: 0.8509
    pinned: {mean: 0.8417, sd: 0.0089, control: 0.6749}
