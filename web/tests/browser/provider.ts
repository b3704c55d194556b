// The oidc-provider package on loopback, and a proxy to the gateway at its public address.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { connect, createServer as createProxy } from "node:net";
import { after } from "node:test";
// @ts-expect-error The package has no types.
import Provider from "oidc-provider";

const { PLUMBLINE_URL = "", PLUMBLINE_PUBLIC_URL = "", PLUMBLINE_OIDC_ISSUER = "" } = process.env;
export const publicUrl = PLUMBLINE_PUBLIC_URL;

const manyGroups = Array.from({ length: 500 }, (_, n) => `${n}`.padStart(36, "0"));
const ACCOUNTS: Record<string, object> = {
  clerk: { email: "clerk@corp.example", groups: [...manyGroups, "people"] },
  analyst: { email: "analyst@corp.example", groups: [] },
  outsider: { email: "outsider@other.example", groups: ["people"] },
};

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
// By default it gives the claims of a scope only at its user info endpoint, not in the ID token.
const provider = new Provider(PLUMBLINE_OIDC_ISSUER, {
  clients: [
    {
      client_id: "plumbline",
      client_secret: "client secret: 100%",
      redirect_uris: [`${publicUrl}/auth/callback`],
    },
  ],
  jwks: { keys: [privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["a key for the provider's cookies"] },
  claims: { email: ["email", "email_verified"], profile: ["groups"] },
  findAccount: (_: unknown, id: string) => ({
    accountId: id,
    claims: () => ({ sub: id, email_verified: true, ...ACCOUNTS[id] }),
  }),
  // The package's own pages load a font from the internet.
  features: { devInteractions: { enabled: false } },
  renderError(context: { body: unknown }, error: unknown) {
    context.body = error;
  },
});

/** Asks which account is there, and consents for it. */
async function interact(request: IncomingMessage, response: ServerResponse) {
  const { prompt, session } = await provider.interactionDetails(request, response);
  const account = new URL(request.url ?? "", publicUrl).searchParams.get("account");
  if (prompt.name === "consent") {
    const grant = new provider.Grant({ accountId: session.accountId, clientId: "plumbline" });
    grant.addOIDCScope("openid profile email");
    await provider.interactionFinished(request, response, {
      consent: { grantId: await grant.save() },
    });
  } else if (account === null) {
    response.setHeader("content-type", "text/html");
    response.end('<form><input name="account" aria-label="Account"></form>');
  } else {
    const result = account ? { login: { accountId: account } } : { error: "access_denied" };
    await provider.interactionFinished(request, response, result);
  }
}

const protocol = provider.callback();
const server = createServer((request, response) =>
  request.url?.startsWith("/interaction/")
    ? interact(request, response).catch((error) => response.end(`${error}`))
    : protocol(request, response),
);
const portOf = (url: string) => Number(new URL(url).port);
const proxy = createProxy((client) => {
  const gateway = connect(portOf(PLUMBLINE_URL), "127.0.0.1");
  client.pipe(gateway).pipe(client);
  client.on("error", () => gateway.destroy());
  gateway.on("error", () => client.destroy());
});
await once(server.listen(portOf(PLUMBLINE_OIDC_ISSUER), "127.0.0.1"), "listening");
await once(proxy.listen(portOf(publicUrl), "127.0.0.1"), "listening");
after(() => {
  server.close();
  proxy.close();
});
