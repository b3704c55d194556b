// The hosted stores of history, on one loopback port, which this prints. D1 and the Worker run in Miniflare.
// D1's REST envelope and AgentState are scripted from their documentation. POST /outage starts or ends one.

import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Miniflare } from "miniflare";

const TOKEN = "store-secret";
const worker = fileURLToPath(new URL("../../deploy/history-worker/", import.meta.url));
const cloudflare = new Miniflare({
  cf: false,
  modules: true,
  modulesRoot: worker,
  scriptPath: `${worker}worker.js`,
  compatibilityDate: "2025-07-18",
  bindings: { SECRET: TOKEN },
  durableObjects: { HISTORY: { className: "History", useSQLite: true } },
  d1Databases: ["DB"],
});
const database = await cloudflare.getD1Database("DB");

async function d1({ sql, params }) {
  try {
    if (!params.every((it) => typeof it === "string")) throw new Error("params must be strings");
    const result = [await database.prepare(sql).bind(...params).all()];
    return [200, { success: true, errors: [], messages: [], result }];
  } catch (error) {
    return [400, { success: false, errors: [{ code: 7500, message: error.message }], result: [] }];
  }
}

const conversations = new Map();
const refusal = (status, code) => [status, { error: { code, message: code } }];
let clock = Date.now();

function agentState(method, url, body) {
  const [id, part] = url.pathname.split("/").slice(4);
  const all = [...conversations.values()].sort((a, b) => b.updated_at - a.updated_at);
  const brief = ({ messages, tags, ...rest }) => rest;
  if (!id && method === "GET") {
    const { limit = 50, cursor = Infinity, tag } = Object.fromEntries(url.searchParams);
    if (limit > 100) return refusal(400, "BAD_REQUEST");
    const rest = all.filter((it) => it.updated_at < cursor && (!tag || it.tags.includes(tag)));
    // Pages of one make every list of the tests follow the cursor.
    const next_cursor = rest.length > 1 ? `${rest[0].updated_at}` : null;
    return [200, { data: rest.slice(0, 1).map(brief), pagination: { limit, next_cursor } }];
  }
  if (!id && method === "POST") {
    if (all.some((it) => it.external_id === body.external_id)) return refusal(409, "CONFLICT");
    const made = { id: randomUUID(), messages: [], ...body, tags: [], updated_at: ++clock };
    conversations.set(made.id, made);
    return [201, { ...brief(made), messages: made.messages }];
  }
  const byName = id === "by-external-id";
  const found = byName ? all.find((it) => it.external_id === part) : conversations.get(id);
  if (!found) return refusal(404, "NOT_FOUND");
  const isMessage = (it) => ["system", "user", "assistant", "tool"].includes(it.role) && it.content;
  switch (`${method} ${byName ? "" : (part ?? "")}`) {
    case "GET ":
      return [200, { ...brief(found), messages: found.messages }];
    case "PUT ":
      return [200, brief(Object.assign(found, body, { updated_at: ++clock }))];
    case "DELETE ":
      conversations.delete(id);
      return [204];
    case "POST tags":
      if (body.tags.some((it) => it.length > 64)) return refusal(400, "BAD_REQUEST");
      found.tags = [...new Set([...found.tags, ...body.tags])];
      return [201, { data: { tags: found.tags } }];
    case "POST messages":
      if (!body.messages.length || !body.messages.every(isMessage)) return refusal(400, "BAD_REQUEST");
      found.messages.push(...body.messages);
      found.updated_at = ++clock;
      return [201, body];
    default:
      return refusal(404, "NOT_FOUND");
  }
}

let isDown = false;

async function answer({ method, url: path, headers: { authorization = "" } }, body) {
  const url = new URL(path, "http://127.0.0.1");
  if (path === "/outage") {
    isDown = !isDown;
    return [204];
  }
  if (isDown) return refusal(429, "RATE_LIMITED");
  if (path === "/worker/") {
    const reply = await cloudflare.dispatchFetch(url, { method, headers: { authorization }, body });
    return [reply.status, await reply.json().catch(() => null)];
  }
  if (authorization !== `Bearer ${TOKEN}`) return refusal(401, "UNAUTHORIZED");
  if (path === "/d1/accounts/acct/d1/database/db/query") return d1(JSON.parse(body));
  if (path.startsWith("/agentstate/v1/conversations")) return agentState(method, url, body && JSON.parse(body));
  return [404];
}

const server = createServer(async (request, response) => {
  const [status, reply] = await answer(request, await text(request));
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(reply));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
// The test holds the other end of standard input, so this ends with it.
process.stdin.on("end", () => cloudflare.dispose().then(() => process.exit())).resume();
