import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { save } from "../api/http";
import { Problem } from "./async";
import { useStore } from "./store";
import { theme } from "./theme";

interface Viewed {
  data?: object;
  usermeta?: { name: string; views: { name: string; spec: object }[] };
}

/** An answer's chart, with the other views that came with it. */
export function AnswerChart({ spec, pick }: { spec: Viewed } & Pick<Props, "pick">) {
  const [chosen, choose] = useState(0);
  const views = useMemo(() => {
    const { name = "", views = [] } = spec.usermeta ?? {};
    // A view has data of its own only where that differs.
    return [
      { name, spec },
      ...views.map((it) => ({ ...it, spec: { data: spec.data, ...it.spec } })),
    ];
  }, [spec]);
  const download = ({ currentTarget }: { currentTarget: Element }) => {
    const picture = currentTarget.closest("figure")?.querySelector("svg");
    if (picture) save(new Blob([new XMLSerializer().serializeToString(picture)]), "chart.svg");
  };
  return (
    <Chart spec={views[chosen]?.spec ?? spec} pick={pick}>
      <figcaption class="row">
        {views.length > 1 &&
          views.map(({ name }, n) => (
            <button type="button" aria-pressed={n === chosen} onClick={() => choose(n)}>
              {name}
            </button>
          ))}
        <button type="button" class="quiet" onClick={download}>
          Download the chart
        </button>
      </figcaption>
    </Chart>
  );
}

interface Props {
  spec: object;
  height?: number;
  /** Takes the result's row when a mark is clicked. */
  pick?(row: number): void;
  children?: ComponentChildren;
}

/** Draws a Vega-Lite spec. Vega is fetched when the first chart is shown. */
export function Chart({ spec, height = 200, pick, children }: Props) {
  const picking = useRef(pick);
  picking.current = pick;
  const canvas = useRef<HTMLDivElement>(null);
  const [tip, setTip] = useState<{ x: number; y: number; lines: [string, string][] }>();
  const [error, setError] = useState<string>();
  const colours = useStore(theme);

  useEffect(() => {
    const drawing = import("./vega")
      .then(
        ({ draw }) =>
          canvas.current &&
          draw(canvas.current, spec, height, setTip, (row) => picking.current?.(row)),
      )
      .catch((error) => setError(`The chart can't be drawn: ${error.message}`));
    return () => void drawing.then((erase) => erase?.());
  }, [spec, height, colours]);

  if (error) return <Problem text={error} />;
  return (
    <figure class="chart">
      <div
        ref={canvas}
        role="img"
        aria-label="Chart"
        style={"height" in spec ? undefined : { minHeight: `${height}px` }}
      />
      {children}
      {tip && (
        <dl class="tip" style={{ "--x": `${tip.x}px`, top: `${tip.y}px` }}>
          {tip.lines.map(([name, value]) => [<dt>{name}</dt>, <dd>{value}</dd>])}
        </dl>
      )}
    </figure>
  );
}
