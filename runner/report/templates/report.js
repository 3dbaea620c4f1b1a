// The page's figures, and the sorting of its tables.

const MOST_GROUPS_IN_KEY = 12;

// `draw` is given one of the named options, and returns what to show for it.
function chooser(options, draw, shown, name) {
  const select = html("select", { "aria-label": name }, ...options.map(([text]) => html("option", {}, text)));
  select.onchange = () => shown.replaceChildren(...draw(options[select.selectedIndex][1]));
  select.onchange();
  return select;
}

function figure(title, options, draw) {
  if (!options.length) return [];
  const shown = html("div", {}), select = chooser(options, draw, shown, title);
  return [html("figure", {}, html("figcaption", {}, title, options[0][0] ? select : ""), shown)];
}

function figures({ models, metric, unit }, colourOf) {
  const scored = models.filter((model) => model.runs.length);
  const once = scored.length ? [["", null]] : [];
  const modelKey = (shown) => key(shown.map(({ name }) => [name, colourOf(name)]));
  const having = (test) => models.filter(test).map((model) => [model.name, model]);

  const bySeed = () => {
    const series = scored.flatMap(({ name, runs }) => {
      const points = runs.map(([seed, score]) => [score, name, `seed ${seed}: ${brief(score)}`]);
      const middle = mean(runs.map((run) => run[1]));
      return [
        { kind: "dots", colour: colourOf(name), points },
        { kind: "ticks", colour: "#1c2430", points: [[middle, name, `mean: ${brief(middle)}`]] },
      ];
    });
    return [plot(series, { x: `test ${unit}` })];
  };

  const curveNames = [...new Set(models.flatMap((model) => model.curves.flatMap(Object.keys)))]
    .filter((name) => name !== "epoch" && models.some((m) => m.curves.some((c) => c[name]?.length)))
    .sort((a, b) => (b === `val_${metric}`) - (a === `val_${metric}`));
  const curves = (name) => {
    const shown = models.filter((model) => model.curves.some((run) => run[name]?.length));
    const series = shown.flatMap((model) =>
      model.curves.filter((run) => run[name]).map((run) => ({
        kind: "line",
        colour: colourOf(model.name),
        points: run.epoch.map((epoch, index) => [epoch, run[name][index]]),
      })));
    return [plot(series, { x: "epoch", y: name }), modelKey(shown)];
  };

  const byTime = () => {
    const series = scored.map(({ name, runs }) => ({
      kind: "dots",
      colour: colourOf(name),
      points: runs.map(([seed, score, seconds]) => [seconds ?? 0, score, `${name}, seed ${seed}`]),
    }));
    return [plot(series, { x: "training time, s", y: `test ${unit}`, log: true }), modelKey(scored)];
  };

  const swept = models.flatMap(({ name, effects }) =>
    Object.entries(effects).map(([setting, points]) => [`${name}: ${setting}`, { name, setting, points }]));
  const effect = ({ name, setting, points }) => {
    const series = [{ kind: "dots", colour: colourOf(name), points }];
    return [plot(series, { x: setting, y: `validation ${unit}`, log: true })];
  };

  const vectors = ({ projection: { of, points, ids, groups } }) => {
    const names = [...new Set(groups)].sort();
    const series = names.map((name, index) => ({
      kind: "dots",
      colour: name ? colour(index - (names[0] ? 0 : 1)) : "#aab2bf",
      points: points.flatMap((point, at) => (groups[at] === name ? [[...point, `${ids[at]} ${name}`]] : [])),
    }));
    const named = names.map((name, index) => [name, series[index].colour]).filter(([name]) => name);
    const note = html("small", {}, `Principal axes of the ${of} of ${points.length} nodes`);
    return [plot(series, { bare: true }), key(named.slice(0, MOST_GROUPS_IN_KEY)), note];
  };

  const metapaths = ({ name, metapaths }) => {
    const points = metapaths.map(([path, weight]) => [weight, path, `${path}: ${brief(weight)}`]);
    return [plot([{ kind: "bars", colour: colourOf(name), points }], { x: "mean weight over seeds" })];
  };

  return [
    ...figure("Scores by seed", once, bySeed),
    ...figure("Learning curves", curveNames.map((name) => [name, name]), curves),
    ...figure("Score against time", once, byTime),
    ...figure("Effect of a setting", swept, effect),
    ...figure("Embeddings", having((model) => model.projection), vectors),
    ...figure("Metapath weights", having((model) => model.metapaths.length), metapaths),
  ];
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const rises = heading.ariaSort ? heading.ariaSort === "descending" : heading.cellIndex === 0;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = rises ? "ascending" : "descending";
  const order = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[heading.cellIndex]);
    const blankLast = ("value" in b.dataset) - ("value" in a.dataset);
    const gap = a.dataset.value - b.dataset.value || a.textContent.localeCompare(b.textContent);
    return blankLast || (rises ? gap : -gap);
  };
  body.append(...[...body.rows].sort(order));
}

for (const button of document.querySelectorAll("th button")) button.onclick = () => sortBy(button.parentNode);
for (const section of document.querySelectorAll("section")) {
  const columns = JSON.parse(section.querySelector("script").textContent).filter((c) => c.models.length);
  if (!columns.length) continue;
  const names = [...new Set(columns.flatMap((column) => column.models.map((model) => model.name)))].sort();
  const draw = (column) => figures(column, (name) => colour(names.indexOf(name)));
  const shown = html("div", { class: "figures" });
  const select = chooser(columns.map((column) => [column.name, column]), draw, shown, "Dataset");
  section.append(html("label", { class: "chooser" }, "Figures for ", select), shown);
}
