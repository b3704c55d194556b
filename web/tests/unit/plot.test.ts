import assert from "node:assert/strict";
import { test } from "node:test";
import type { Receipt } from "../../src/api/types";
import { plot } from "../../src/ui/plot";

test("a time is the axis even when it is the second key", () => {
  const columns = ["channel", "month", "revenue"].map((name) => ({ name, type: "UInt64" }));
  const rows = ["2026-01-01", "2026-03-01"].map((month) => ["web", month, "5"]);
  const spec = plot({ columns, rows } as Receipt, 2) as {
    encoding: Record<string, { field: string }>;
  };
  assert.deepEqual(
    Object.values(spec.encoding).map((it) => it.field),
    ["month", "revenue", "channel"],
  );
});
