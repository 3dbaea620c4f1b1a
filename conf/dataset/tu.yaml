defaults:
  - override /task@_global_.task: auto

about:
  summary: Your own folder in the TU layout
  kind: graphs

_target_: runner.datasets.tu.load_folder
folder: null
value: 1  # the column of NAME_graph_attributes.txt that graph_regression predicts
