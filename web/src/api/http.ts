// Calls to the gateway, with the pasted key if there is one. A sign-in's cookie goes by itself.

const KEY = "plumbline.key";
/** Changes at each sign-out in this browser. A tab notes its value beside its key. */
export const SIGN_OUT = "plumbline.signOut";

export const SIGNED_OUT = "You are no longer signed in.";
const OUTAGE = "Plumbline can't be reached just now. Try again in a moment.";

const lastSignOut = (storage: Storage) => storage.getItem(SIGN_OUT) ?? "";

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** The key lasts as long as the tab, or until someone signs out in any tab. */
export const key = {
  get() {
    if (lastSignOut(sessionStorage) !== lastSignOut(localStorage)) key.forget();
    return sessionStorage.getItem(KEY);
  },
  set(value: string) {
    sessionStorage.setItem(KEY, value);
    sessionStorage.setItem(SIGN_OUT, lastSignOut(localStorage));
  },
  forget: () => sessionStorage.removeItem(KEY),
};

export async function send(method: string, path: string, body?: object, signal?: AbortSignal) {
  const headers = new Headers(body && { "Content-Type": "application/json" });
  if (key.get()) headers.set("Authorization", `Bearer ${key.get()}`);
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  const otherwise = response.status >= 500 ? OUTAGE : `Plumbline answered ${response.status}.`;
  const message = response.status === 401 ? SIGNED_OUT : (refusal?.error?.message ?? otherwise);
  throw new Refusal(response.status, message);
}

export async function get<T>(path: string, query: Record<string, string | number> = {}) {
  const search = new URLSearchParams(Object.entries(query).map(([name, it]) => [name, `${it}`]));
  const response = await send("GET", `/api/v1/${path}${search.size ? `?${search}` : ""}`);
  return (await response.json()) as T;
}

export async function post<T>(path: string, body: object = {}) {
  return (await (await send("POST", `/api/v1/${path}`, body)).json()) as T;
}

/** Fetched whole before it is saved, so that a stream cut short leaves no file. */
export async function download(path: string, name: string) {
  const blob = await (await send("GET", `/api/v1/${path}`)).blob();
  // Excel reads a CSV file as UTF-8 only if it starts with this mark.
  save(name.endsWith(".csv") ? new Blob(["\ufeff", blob]) : blob, name);
}

export function save(blob: Blob, name: string) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function explain(error: unknown): string {
  if (error instanceof TypeError) return OUTAGE;
  return error instanceof Error ? error.message : String(error);
}
