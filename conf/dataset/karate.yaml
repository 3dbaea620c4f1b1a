about:
  summary: Zachary's karate club (1977); 34 members, 2 classes, no features
  kind: plain

_target_: runner.datasets.embedded.karate
