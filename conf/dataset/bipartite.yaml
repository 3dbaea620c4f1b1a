defaults:
  - override /task@_global_.task: recommendation

about:
  summary: Generated tastes, where popularity is no help; 400 users, 200 items
  kind: bipartite

_target_: runner.datasets.embedded_links.bipartite
users: 400
items: 200
degree: 10
groups: 10
mixing: 0.1
seed: 0
metapaths:
  UIU: [user-item, item-user]
