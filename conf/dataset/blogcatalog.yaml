about:
  summary: Friendships; 10,312 bloggers, 39 interests
  kind: multi-label

_target_: runner.datasets.network_mat.load
source:
  repository: phanein/deepwalk
  commit: 6e6dff245e4692e9bea47e9017c1034e51afbf29
  folder: example_graphs
  sha256:
    blogcatalog.mat: d4f4fb89ce1ccd4b7e2a183386c000773cc9362cc61f1be5b246a6d9c259da8f
  citation: >-
    Tang and Liu, "Relational Learning via Latent Social Dimensions", KDD 2009.
