// The official client's whole OAuth flow: by the consent page in Chromium, and by an outside provider.

import { UnauthorizedError, auth } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { eventually } from "../support/eventually.js";
import { Sandbox } from "../support/sandbox.js";
import { startProvider } from "./provider.js";
import { listen, startProject, startPublisher } from "./servers.js";

const CLIENT_NAME = 'Order desk <img src="x">';
const STATE = '"><b>state';

/**
 * Connects without a token, which takes the client as far as the page that a person has to open.
 * @param {Sandbox} sandbox
 * @param {URL} url
 */
async function beginLogin(sandbox, url) {
  const redirectUrl = `${await listen(sandbox, (_, response) => response.end("Done"))}/back`;
  /** @type {Record<string, any>} */
  const kept = {};
  /** @type {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} */
  const authProvider = {
    redirectUrl,
    clientMetadata: { client_name: CLIENT_NAME, redirect_uris: [redirectUrl] },
    state: () => STATE,
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    redirectToAuthorization: (page) => void (kept.page = page.href),
  };
  const transport = () => new StreamableHTTPClientTransport(url, { authProvider });
  const first = transport();
  await assert.rejects(new Client({ name: "tests", version: "1" }).connect(first), UnauthorizedError);

  /** @param {string} back Where the browser has ended up. Calls the tool, before and after a refresh. */
  async function finish(back) {
    await first.finishAuth(new URL(back).searchParams.get("code") ?? "");
    const client = new Client({ name: "tests", version: "1" });
    await client.connect(transport());
    const call = async () => assert.ok(!(await client.callTool({ name: "get_order", arguments: { id: 41 } })).isError);
    await eventually(call);
    const earlier = kept.tokens.access_token;
    assert.equal(await auth(authProvider, { serverUrl: url }), "AUTHORIZED");
    assert.equal(await isRefused(url, earlier), true);
    await call();
    await client.close();
  }
  return { kept, redirectUrl, finish };
}

/** @type {(url: URL, token: string) => Promise<boolean>} */
const isRefused = async (url, token) => (await fetch(url, { headers: { Authorization: `Bearer ${token}` } })).status === 401;

test("the consent page admits a client only with the operator's secret", async (context) => {
  const sandbox = new Sandbox(context);
  await startProject(sandbox);
  const { url, secret } = await startPublisher(sandbox, ["--oauth"]);
  const { kept, redirectUrl, finish } = await beginLogin(sandbox, url);
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    env: sandbox.env,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  sandbox.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 800, height: 640 } });

  await page.goto(kept.page);
  assert.deepEqual(await page.getByRole("definition").allInnerTexts(), [CLIENT_NAME, new URL(redirectUrl).origin]);
  await page.getByRole("button", { name: "Deny" }).click();
  await page.waitForURL(/error=access_denied/);

  await page.goto(kept.page);
  await page.getByLabel("Approval secret").fill("a guess");
  await page.getByRole("button", { name: "Allow" }).click();
  assert.match(await page.getByRole("alert").innerText(), /not the approval secret/);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, "consent.png") });
  await page.getByLabel("Approval secret").fill(secret);
  await page.keyboard.press("Enter");
  await page.waitForURL(/\/back\?code=/);
  assert.equal(new URL(page.url()).searchParams.get("state"), STATE);
  await finish(page.url());
});

test("SSO admits what the provider issues through this server, until either revokes it", async (context) => {
  const sandbox = new Sandbox(context);
  await startProject(sandbox);
  const provider = await startProvider(sandbox);
  const { url } = await startPublisher(sandbox, provider.flags);
  const logIn = async () => {
    const { kept, finish } = await beginLogin(sandbox, url);
    await finish((await fetch(kept.page)).url);
    assert.equal(kept.tokens.expires_in, 300);
    assert.equal(await isRefused(url, kept.tokens.access_token), false);
    return kept.tokens.access_token;
  };
  const [first, second] = [await logIn(), await logIn()];
  assert.ok(await isRefused(url, provider.issue().access_token));

  await fetch(new URL("/revoke", url), { method: "POST", body: new URLSearchParams({ token: first }) });
  assert.ok((await isRefused(url, first)) && !provider.tokens.has(first));
  provider.tokens.delete(second);
  await eventually(async () => assert.ok(await isRefused(url, second)));
});
