import assert from "node:assert/strict";
import { test } from "node:test";
import type { Receipt } from "../../src/api/types";
import { plotMetric } from "../../src/ui/plot";

interface Spec {
  mark: { type: string };
  encoding: Record<string, { field: string }>;
}

/** The mark and the fields of the chart of a result with these keys and one metric. */
function drawn(groupBy: string[], rows: string[][], limit = 0) {
  const columns = [...groupBy, "revenue"].map((name) => ({ name, type: "UInt64" }));
  const query = { groupBy, grain: "GRAIN_UNSPECIFIED", thresholds: [], limit };
  const spec = plotMetric({ columns, rows, compiled: { query } } as unknown as Receipt) as Spec;
  return [spec.mark.type, ...Object.values(spec.encoding).map((it) => it.field)].join(" ");
}

const MONTHS = ["2026-01-01", "2026-03-01"];

test("a time is the axis even when it is the second grouping", () => {
  const rows = MONTHS.map((month) => ["web", month, "5"]);
  assert.equal(drawn(["channel", "month"], rows), "line month revenue channel");
});

test("the best months are bars, since the months between them are missing", () => {
  const rows = MONTHS.map((month) => [month, "5"]);
  assert.equal(drawn(["month"], rows), "line month revenue");
  assert.equal(drawn(["month"], rows, 2), "bar month revenue");
});
