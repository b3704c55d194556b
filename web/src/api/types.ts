// The API's types. `npm run types` generates those of the protobuf messages, in proto.ts.

import type { MetricQuery, Receipt, AskRequest as WholeRequest } from "./proto";

export type * from "./proto";

export type Cell = string | null;

/** The fields that the page sends. */
export interface AskRequest
  extends Pick<WholeRequest, "message" | "requestId" | "conversationId" | "model"> {
  /** As the address has it, so that the gateway refuses a wrong one. */
  hostId: string;
  timezone?: string;
  follows?: string;
  metricQuery?: Partial<MetricQuery>;
}

export interface ActionState {
  state: "proposed" | "expired" | "running" | "ran" | "failed";
  mayConfirm: boolean;
  outcome: Receipt | null;
}

// GET /api/v1/catalogue has no protobuf message.
export interface Catalogue {
  notice: string | null;
  timezone: string;
  domains: Domain[];
  /** The reason for each metric, as `db.table.name`. */
  quarantined: Record<string, string>;
}

export interface Domain {
  name: string;
  description: string;
  owner: string;
  starters: string[];
  tables: Table[];
}

export interface Table {
  name: string;
  description: string;
  status: "authoritative" | "supporting" | "deprecated";
  useInstead: string | null;
  time: string | null;
  metrics: Metric[];
  dimensions: { name: string; description: string }[];
  relationships: { name: string; table: string; dimensions: string[] }[];
}

export interface Metric {
  name: string;
  label: string | null;
  description: string;
  definition: string | null;
  filter: string | null;
  unit: string | null;
  synonyms: string[];
  draft: boolean;
}
