defaults:
  - override /task@_global_.task: node_regression

about:
  summary: Wikipedia pages and their log traffic; 2,277 nodes
  kind: plain

_target_: runner.datasets.musae.load
source:
  repository: benedekrozemberczki/MUSAE
  commit: 5f901232957b6c9985d750aac48cda39a4b24285
  folder: input
  sha256:
    edges/chameleon_edges.csv: b90d671846530ea7c0f6f6d0e3be98eb512ecd8e9741811940fe4029d991b266
    features/chameleon.json: a958c2158cb81bb05cc01f5605ffb3449a7b20b389c8f1e94a0da61dbed6bdbe
    target/chameleon_target.csv: 5816b4731cbd156738095550d1f6e37caf6f4dabe1d660c035156408ae6bae43
  citation: >-
    Rozemberczki, Allen and Sarkar, "Multi-Scale Attributed Node Embedding", Journal of Complex
    Networks, 2021.
