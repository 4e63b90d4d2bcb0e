// An identity provider on loopback, where everyone is logged in already.

import { createHash, randomUUID } from "node:crypto";
import { text } from "node:stream/consumers";
import { listen } from "./servers.js";

/**
 * Gives the flags that name it, and its live tokens.
 * @param {import("./servers.js").Sandbox} sandbox
 */
export async function startProvider(sandbox) {
  /** @type {Set<string | null>} */
  const tokens = new Set();
  /** @type {Map<string | null, string | null>} The PKCE challenge of each code. */
  const codes = new Map();
  const issue = () => {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    tokens.add(access_token).add(refresh_token);
    return { access_token, refresh_token, token_type: "Bearer", expires_in: 3600 };
  };

  const address = await listen(sandbox, async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", address);
    const body = await text(request);
    const form = new URLSearchParams(body);
    /** @type {(status: number, value: object) => unknown} */
    const reply = (status, value) => response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(value));
    if (pathname === "/registration") return reply(201, { ...JSON.parse(body), client_id: randomUUID() });
    if (pathname === "/authorize") {
      const code = randomUUID();
      codes.set(code, query.get("code_challenge"));
      return response.writeHead(302, { Location: `${query.get("redirect_uri")}?code=${code}&state=${query.get("state")}` }).end();
    }
    if (pathname === "/token") {
      const challenge = createHash("sha256").update(form.get("code_verifier") ?? "").digest("base64url");
      const isGranted = tokens.delete(form.get("refresh_token")) || codes.get(form.get("code")) === challenge;
      return isGranted ? reply(200, issue()) : reply(400, { error: "invalid_grant" });
    }
    if (pathname === "/revocation") return reply(200, { revoked: tokens.delete(form.get("token")) });
    const isServer = request.headers.authorization === `Basic ${btoa("server:its-secret")}`;
    return isServer ? reply(200, { active: tokens.has(form.get("token")) }) : reply(401, {});
  });
  const urls = ["authorize", "token", "registration", "revocation", "introspection"].map((name) => `--sso-${name}-url=${address}/${name}`);
  return { flags: [...urls, "--sso-client-id=server", "--sso-client-secret=its-secret"], tokens, issue };
}
