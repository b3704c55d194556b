// Keeps Plumbline's history in one SQLite-backed Durable Object for each user.
// Only the gateway calls it. It has checked who the user is, and sends a digest of their name.

export default {
  async fetch(request, env) {
    if (!env.SECRET || !(await isSame(request.headers.get("authorization"), `Bearer ${env.SECRET}`))) {
      return new Response("The secret is wrong, or the Worker has none.", { status: 401 });
    }
    const call = await request.json().catch(() => null);
    if (typeof call?.user !== "string") return new Response("Send JSON with a user.", { status: 400 });
    const history = env.HISTORY.get(env.HISTORY.idFromName(call.user));
    return history.fetch(request.url, { method: "POST", body: JSON.stringify(call) });
  },
};

export class History {
  constructor(state) {
    this.sql = state.storage.sql;
    this.sql.exec(`CREATE TABLE IF NOT EXISTS items (conversation TEXT NOT NULL, answer TEXT NOT NULL,
      at_ms INTEGER NOT NULL, item TEXT NOT NULL, PRIMARY KEY (conversation, answer))`);
  }

  async fetch(request) {
    const { action, conversation, answer, atMs, item, limit } = await request.json();
    const statement = new Map([
      ["write", ["INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?)", conversation, answer, atMs, item]],
      ["erase", ["DELETE FROM items WHERE conversation = ?", conversation]],
      ["list", ["SELECT item FROM items WHERE answer = ? ORDER BY at_ms DESC LIMIT ?", answer, limit]],
      ["read", ["SELECT item FROM items WHERE conversation = ? ORDER BY at_ms DESC LIMIT ?", conversation, limit]],
    ]).get(action);
    if (!statement) return new Response("The action is unknown.", { status: 400 });
    return Response.json({ rows: this.sql.exec(...statement).toArray() });
  }
}

// Digests have one length, which the comparison in constant time needs.
async function isSame(given, expected) {
  const digest = (text) => crypto.subtle.digest("SHA-256", new TextEncoder().encode(text ?? ""));
  return crypto.subtle.timingSafeEqual(await digest(given), await digest(expected));
}
