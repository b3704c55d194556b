// Vega, with an interpreter in place of `eval`, and with no way to fetch anything.

import { type Loader, parse, View } from "vega";
import { expressionInterpreter } from "vega-interpreter";
import { type Config, compile, type TopLevelSpec } from "vega-lite";

type Tip = { x: number; y: number; lines: [string, string][] };
type Row = Record<string, string | null>;

interface Spec {
  data: { values: Row[] };
  /** Absent if it has layers. */
  mark?: object;
  encoding: { color?: object; y?: object };
}

/** A row's number. Vega turns cells into floats, so a tooltip looks the exact ones up by this. */
const ROW = " row";
const SERIES = [
  "#6470f0",
  "#14a892",
  "#e9932b",
  "#dd5b8d",
  "#3ba3dc",
  "#9a68dc",
  "#86a82e",
  "#d9583f",
  "#8891a3",
  "#b58b5a",
];

const refuse = () => Promise.reject(new Error("a chart loads nothing"));
const loader: Loader = { load: refuse, sanitize: refuse, http: refuse, file: refuse };

/** Returns what takes the chart away again. */
export async function draw(
  element: HTMLElement,
  source: object,
  height: number,
  showTip: (tip?: Tip) => void,
  pick: (row: number) => void,
) {
  const rows = (source as Spec).data.values;
  const spec = { height, ...interactive(source as Spec), width: element.clientWidth };
  const vega = compile(spec as TopLevelSpec, { config: config(element, rows.length) }).spec;
  const view = new View(parse(vega, undefined, { ast: true }), {
    expr: expressionInterpreter,
    renderer: "svg",
    container: element,
    loader,
  });
  view.addEventListener("pointermove", (event, item) => {
    const row = rows[item?.datum?.[ROW]];
    const { clientX: x, clientY: y } = event as PointerEvent;
    showTip(row && { x, y, lines: linesOf(row) });
  });
  view.addEventListener("click", (_, item) => {
    const row = item?.datum?.row;
    if (typeof row === "number") pick(row);
  });
  element.onpointerleave = () => showTip();
  await view.runAsync();
  const resizing = new ResizeObserver(() => view.width(element.clientWidth).runAsync());
  resizing.observe(element);
  return () => {
    resizing.disconnect();
    view.finalize();
  };
}

/** The chart of a compiled query has marks with these fields. Any other has the result's own columns. */
function linesOf(row: Row): Tip["lines"] {
  const { label, series, text, value } = row;
  if (!text || label === undefined)
    return Object.entries(row).map(([name, it]) => [name, it ?? "NULL"]);
  return [
    [[label, series].filter(Boolean).join(" · "), text],
    ["Exactly", value ?? "NULL"],
  ];
}

/** Numbers the rows, and lets a click on the legend pick a series out. */
function interactive(spec: Spec) {
  const values = spec.data.values.map((row, n) => ({ ...row, [ROW]: n }));
  const numbered = { ...spec, data: { ...spec.data, values } };
  if (!spec.mark || !spec.encoding.color) return numbered;
  const opacity = { condition: { test: { not: { param: "series" } }, value: 0.12 } };
  return {
    ...numbered,
    params: [{ name: "series", select: { type: "point", encodings: ["color"] }, bind: "legend" }],
    encoding: { ...spec.encoding, opacity },
  };
}

function config(element: HTMLElement, rows: number): Config {
  const style = getComputedStyle(element);
  const [text, faint, line] = ["--text", "--faint", "--line"].map((it) =>
    style.getPropertyValue(it),
  );
  const labels = {
    labelColor: faint,
    titleColor: faint,
    labelFontSize: 11,
    titleFontWeight: 500 as const,
  };
  const room = element.clientWidth / (rows + 1);
  const flat = { labelAngle: 0, labelLimit: room };
  const labelExpr =
    "abs(datum.value) < 1e4 ? datum.label : replace(format(datum.value, '~s'), 'G', 'B')";
  return {
    // A screen reader gets the figures from the table.
    aria: false,
    background: "transparent",
    font: style.fontFamily,
    autosize: { type: "fit-x", contains: "padding" },
    view: { stroke: null },
    range: { category: SERIES },
    mark: { color: SERIES[0], aria: false },
    bar: { cornerRadiusEnd: 3 },
    point: { size: 24 },
    text: { color: text, fontSize: 11 },
    scale: { bandPaddingInner: 0.3 },
    title: {
      color: text,
      subtitleColor: faint,
      anchor: "start",
      fontWeight: 600,
      offset: 12,
      frame: "bounds",
      limit: element.clientWidth - 10,
    },
    axis: {
      ...labels,
      gridColor: line,
      domain: false,
      ticks: false,
      labelPadding: 8,
      titlePadding: 10,
    },
    axisX: { grid: false, labelOverlap: true, labelSeparation: 8, labelLimit: 120 },
    axisXDiscrete: { labelOverlap: false, ...(room < 60 ? { labelAngle: -40 } : flat) },
    axisY: { tickCount: 5 },
    axisYDiscrete: { labelLimit: element.clientWidth * 0.35 },
    axisXQuantitative: { grid: true, tickCount: 4, labelExpr },
    axisYQuantitative: { labelExpr },
    legend: {
      ...labels,
      orient: "bottom",
      columns: element.clientWidth < 500 ? 3 : 6,
      symbolType: "circle",
    },
  };
}
