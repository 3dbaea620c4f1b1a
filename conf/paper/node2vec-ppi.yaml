source: >-
  Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks", KDD 2016, Table 2
overrides:
  - model=node2vec
  - dataset=ppi
  - task.protocol=top_k
  - task.probe=plain
  - task.stratify=false
  - task.split=[0.5,0.01]
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
quick: true
control: {name: untrained, overrides: [train.epochs=0]}
metrics:
  macro_f1:
    published: 0.1791
    pinned: {mean: 0.1818, sd: 0.0056, control: 0.0149}
