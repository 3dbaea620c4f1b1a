about:
  summary: Convolution over metapaths that it learns
  paper: Yun et al., NeurIPS 2019
  reads: relations

_target_: runner.models.heterogeneous.gtn.GTN
dim: 64
layers: 3
channels: 2
dropout: 0.5
selection_speed: 10
