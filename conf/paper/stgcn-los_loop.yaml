source: >-
  No published number is known for this dataset. STGCN must be ahead of repeating the last value
overrides: [model=stgcn, dataset=los_loop]
seeds: [0, 1, 2]
control: {name: last value, overrides: [model=last_value]}
metrics:
  rmse:
    published: null
    pinned: {mean: 4.9621, sd: 0.0168, control: 5.5389}
