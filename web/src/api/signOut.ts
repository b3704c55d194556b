// Signing out, and keeping one person's answers from the next: in other tabs, and behind Back.

import { eraseHistory } from "../chat/history";
import { drafts } from "./drafts";
import { get, key, SIGN_OUT, send } from "./http";
import type { Session } from "./types";

export async function signOut(session: Session) {
  if (session.signInOffered) await send("POST", "/auth/logout");
  key.forget();
  localStorage.setItem(SIGN_OUT, `${Date.now()}`);
  await eraseHistory(session.user);
  startAgain("/agents");
}

/** Starts the page again when `session` is no longer this browser's. Returns how to stop watching. */
export function watchSession(session: Session) {
  const watching = new AbortController();
  const { signal } = watching;
  const check = async () => {
    if (document.hidden) return;
    // An outage signs nobody out.
    const now = await get<Session>("session").catch(() => session);
    if (now.user !== session.user) startAgain();
  };
  addEventListener("storage", (event) => event.key === SIGN_OUT && startAgain("/agents"), {
    signal,
  });
  addEventListener("focus", check, { signal });
  document.addEventListener("visibilitychange", check, { signal });
  // The browser may keep a page that is left, and show it again on Back without loading it.
  addEventListener("pagehide", (event) => event.persisted && blank(), { signal });
  addEventListener("pageshow", (event) => event.persisted && startAgain(), { signal });
  return () => watching.abort();
}

const blank = () => document.body.replaceChildren();

function startAgain(address?: string) {
  blank();
  if (!address) return location.reload();
  drafts.clear();
  location.replace(address);
}
