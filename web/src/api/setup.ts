// What the page needs to know before it can show anything.

import { createContext } from "preact";
import { get, key, Refusal } from "./http";
import type { Catalogue, Session } from "./types";

export interface Setup {
  session: Session;
  catalogue: Catalogue;
}

/** A key that is not known is forgotten, so that it can't stand in the way of a sign-in. */
export async function loadSession(): Promise<Session> {
  const session = await get<Session>("session").catch(async (error) => {
    // An outage says nothing about the key.
    if (!(error instanceof Refusal) || error.status >= 500) throw error;
    const known = await get("catalogue").then(Boolean, () => false);
    const offers = { signInOffered: false, serverHistory: false };
    const nobody = { user: "local", name: "", groups: [], role: "ROLE_UNSPECIFIED" as const };
    return { ...nobody, signInNeeded: !known, ...offers };
  });
  if (session.signInNeeded) key.forget();
  return session;
}

export const mayAsk = ({ catalogue }: Setup, domain: string) =>
  catalogue.domains.some(({ name }) => name === domain);

export const isAdmin = ({ session }: Setup) => session.role === "ROLE_ADMIN";

export const isOwner = (setup: Setup) => isAdmin(setup) || setup.session.role === "ROLE_OWNER";

/** Whether the person is an owner or an admin. */
export const OwnerContext = createContext(false);

export const CatalogueContext = createContext<Catalogue | undefined>(undefined);
