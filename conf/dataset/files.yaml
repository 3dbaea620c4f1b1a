defaults:
  - override /task@_global_.task: auto

about:
  summary: Your own tables of edges and nodes; CSV, TSV, edge lists, gzip or Parquet
  kind: any

_target_: runner.datasets.user.load.load
edges: null  # a path; a list of them; or, by relation, a path or {path, source, target}
nodes: null  # a path, or one for each node type
graphs: null  # with a graph column: a table of each graph's label
series: null  # a table with a row for each time and a column for each node
directed: false
bipartite: false
target: null  # the node type that tasks are about; null: the labelled one, or the first source's
metapaths: null  # null: derived from the relations
large_metapaths: sample  # or drop: leave out a derived one whose graph may not fit
snapshots: null  # how many, with about as many edges each; null: one for each time, or 10
period: null  # or their length: a number in the times' unit, or like 12h, 7d, 1w, 1mo, 1y

# A column's name, or without a header its number. null: the column named like its role.
columns:
  source: null
  target: null
  weight: null
  sign: null
  time: null
  until: null
  event: null  # add or remove; no name implies it
  source_type: null
  target_type: null
  id: null
  split: null
  type: null
  label: null
  graph: null
ignore: []
categories: []  # columns whose numbers are codes
label_separators: "|;"
strict: true  # false: a column that is named above may be absent, and a row of totals is a node

# null: as the file shows
header: null
separator: null
decimal: null  # point or comma
encoding: utf-8
