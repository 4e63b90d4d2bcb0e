// What is sent.

import { test } from "node:test";
import { answering, auth, folder, raw, request, rows, testEach } from "./collection.js";
import { compare } from "./compare.js";

test("folders hand down their auth and scripts", (t) => {
  const scripts = (/** @type {string} */ name) => ({
    before: `pm.request.headers.add({ key: "X-Trail", value: "${name}" });`,
    after: `pm.test("after ${name}", () => {});`,
  });
  const admin = [
    request("GET /basic", scripts("request")),
    folder("deeper", [request("GET /still-basic")], scripts("deeper")),
    request("GET /none", { auth: auth("noauth") }),
    request("GET /key-in-header", { auth: auth("apikey", { key: "X-Key", value: "key-1234" }) }),
    request("GET /key-in-query?a=1", { auth: auth("apikey", { key: "key", value: "{{token}}", in: "query" }) }),
  ];
  const items = [
    request("GET /bearer"),
    folder("admin", admin, { auth: auth("basic", { username: "ada", password: "pass:wörd" }), ...scripts("admin") }),
    request("GET /bearer-again"),
  ];
  const root = folder("shop", items, { auth: auth("bearer", { token: "{{token}}" }), ...scripts("shop") });
  return compare(t, root, { requests: 7, passed: 14 }, { environment: { token: "token-5678" } });
});

test("each kind of body", (t) => {
  const parts = [
    ...rows({ note: "for {{who}}", "~off": "1" }),
    { key: "meta", value: "{}", contentType: "application/json" },
    { key: "upload", type: "file", src: "list.txt" },
  ];
  const items = [
    request("POST /json", { body: raw('{\n  "who": "{{who}}", "price": 1.50\n}', "json") }),
    request("POST /xml", { body: raw("<who>{{who}}</who>", "xml") }),
    request("PUT /text", { body: raw("two\nlines\n") }),
    request("PATCH /own-type", { body: raw("a,b", "json"), header: rows({ "Content-Type": "text/csv" }) }),
    request("POST /form", { body: { mode: "urlencoded", urlencoded: rows({ who: "{{who}}", sum: "1+1=2&", "~off": "1" }) } }),
    request("POST /multipart", { body: { mode: "formdata", formdata: parts } }),
    request("POST /file", { body: { mode: "file", file: { src: "list.txt" } } }),
    request("POST /graphql", { body: { mode: "graphql", graphql: { query: "query ($who: ID) { user(id: $who) { age } }", variables: '{"who":"{{who}}"}' } } }),
    request("POST /empty"),
    request("POST /disabled", { body: { ...raw("unsent"), disabled: true } }),
    request("GET /pruned", { body: raw("unsent") }),
    request("GET /kept", { body: raw("sent"), settings: { disableBodyPruning: true } }),
  ];
  return compare(t, folder("bodies", items), { requests: 12 }, { environment: { who: "Zoë" }, files: { "list.txt": "milk\n" } });
});

test("URLs, headers and disabled rows", (t) => {
  const url = {
    host: ["{{base}}"],
    path: ["orders", ":id"],
    query: rows({ on: "a b", "~off": "1", empty: "", bare: null, both: "x&y" }),
    variable: rows({ id: "7" }),
  };
  const items = [
    request("GET /parts", { url, header: rows({ "X-On": "1", "~X-Off": "1", "X-Empty": "", Accept: "text/html" }) }),
    request("GET /café au lait?q=ü&done=%20&plus=a+b&list[]=1&list[]=2#fragment"),
    request("PROPFIND /trailing/"),
  ];
  return compare(t, folder("rows", items), { requests: 3 });
});

test("the strongest variable wins", (t) => {
  const target = "?a={{a}}&b={{b}}&c={{c}}&d={{d}}&nested={{nested}}";
  const items = [
    request(`GET /files${target}`, { after: 'pm.environment.unset("c"); pm.collectionVariables.set("a", "script");' }),
    request(`GET /changed${target}`, { before: 'pm.variables.set("d", "local"); pm.globals.set("b", "too-weak");' }),
    request(`GET /later${target}`, {
      after: testEach(`
        pm.expect(pm.variables.get("d")).to.equal("local")
        pm.expect(pm.iterationData.get("d")).to.equal("data")
        pm.expect(pm.environment.has("a")).to.be.false
        pm.expect(pm.variables.replaceIn("{{b}} {{missing}}")).to.equal("collection {{missing}}")
        pm.expect(pm.variables.replaceIn("{{$guid}}")).to.match(/^[0-9a-f-]{36}$/)`),
    }),
  ];
  const root = folder("scopes", items, { variable: rows({ b: "collection", c: "collection", d: "collection", nested: "in-{{c}}" }) });
  return compare(t, root, { requests: 3, passed: 5 }, {
    globals: { a: "global", b: "global", c: "global", d: "global" },
    environment: { "~b": "disabled", c: "environment", d: "environment" },
    data: "data.json",
    files: { "data.json": '[{ "d": "data" }]' },
  });
});

test("the collection runs once for each row of data", (t) => {
  const after = `
    pm.test(\`row \${pm.info.iteration} of \${pm.info.iterationCount}\`, () => pm.expect(data.age).to.be.a("number").above(17));
    pm.environment.set("previous", pm.iterationData.get("name"));`;
  const items = [request("POST /people", { body: raw("{{name}} after {{previous}}"), after }), request("GET /ages/{{age}}")];
  return compare(t, folder("people", items), { requests: 4, passed: 1, failed: 1 }, {
    environment: { previous: "nobody" },
    data: "people.csv",
    files: { "people.csv": 'name,age\n"Lee, Ann",30\nBo,9\n' },
  });
});

test("cookies are kept, scoped and dropped", (t) => {
  const items = [
    request(`GET ${answering("/login", { "set-cookie": "visit=first; Path=/" })}`, {
      name: "login",
      after: testEach(`
        pm.expect(pm.cookies.get("visit")).to.equal("first")
        pm.expect(postman.getResponseCookie("visit").value).to.equal("first")`),
    }),
    request(`GET ${answering("/cart/new", { "set-cookie": "cart=3; Path=/cart" })}`),
    request("GET /cart/items"),
    request("GET /elsewhere"),
    request("GET /no-jar", { settings: { disableCookies: true } }),
    request(`GET ${answering("/logout", { "set-cookie": "visit=; Path=/; Max-Age=0" })}`),
    request("GET /afterwards"),
  ];
  return compare(t, folder("cookies", items), { requests: 7, passed: 2 });
});

test("redirects", (t) => {
  const post = (/** @type {string} */ status, settings = {}) =>
    request(`POST ${answering("/old", { status, location: "/new" })}`, {
      name: `${status} ${Object.keys(settings)}`.trim(),
      body: raw("order"),
      settings,
      after: testEach("pm.response.to.have.status(200)"),
    });
  const items = [
    ...["301", "302", "303", "307", "308"].map((status) => post(status)),
    post("302", { followRedirects: false }),
    post("302", { followOriginalHttpMethod: true }),
    post("302", { removeRefererHeaderOnRedirect: true }),
  ];
  return compare(t, folder("redirects", items), { requests: 15, passed: 7, failed: 1 });
});

test("auth and a form take the place of headers that say otherwise", (t) => {
  const own = { header: rows({ Authorization: "Own", "X-Key": "Own" }) };
  const items = [
    request("GET /script", { before: `pm.request.headers.upsert({ key: "Authorization", value: "Own" });` }),
    request("GET /key", { ...own, auth: auth("apikey", { key: "X-Key", value: "mine" }) }),
    request("GET /query?k=1&a=b", { auth: auth("apikey", { key: "k", value: "2", in: "query" }) }),
    request("GET /empty", { ...own, auth: auth("bearer", { token: "{{empty}}" }) }),
    request("GET /bare", { auth: auth("oauth2", { accessToken: "t", headerPrefix: "" }) }),
    request("GET /blanks", { auth: auth("basic", { username: " ann", password: "pw " }) }),
    request("POST /form", { header: rows({ "Content-Type": "application/json" }), body: { mode: "urlencoded", urlencoded: rows({ a: "1" }) } }),
  ];
  const root = folder("headers", items, { auth: auth("bearer", { token: "inherited" }) });
  return compare(t, root, { requests: 7, passed: 0, failed: 0 }, { environment: { empty: "" } });
});

test("what a script does to a URL or a body is sent as it meant it", (t) => {
  const body = raw("text");
  const url = { host: ["{{base}}"], path: ["users", ":id"], variable: rows({ id: "7" }) };
  const items = [
    request("GET /signs", { before: `pm.request.url.query.add({ key: "s", value: "a+b=&#" }); pm.request.headers.add("v", "X-K");` }),
    request("GET /path", { url, before: `pm.request.url.variables.upsert({ key: "id", value: pm.request.url.variables.get("id") + 1 });` }),
    request("POST /form", { body, before: `pm.request.body.update({ mode: "urlencoded", urlencoded: [{ key: "a", value: "1" }] });` }),
    request("POST /get", { body, before: `pm.request.method = "GET";` }),
    request("POST /spliced", { body: raw(`{"a":["{{list}}"]}`, "json"), before: `pm.variables.set("list", ["x", "y"].join('","'));` }),
    request("POST /comment", { body: raw(`{"a":1 // note\n}`), header: rows({ "Content-Type": "application/json" }) }),
    request("GET /nested/{{outer}}"),
  ];
  const environment = { stage: "dev", user_dev: "ann", outer: "{{user_{{stage}}}}" };
  return compare(t, folder("changes", items), { requests: 7, passed: 0, failed: 0 }, { environment });
});
