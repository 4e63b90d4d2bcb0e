// What scripts can do, and the verdicts that they give.

import { test } from "node:test";
import { answering, folder, raw, request, rows, testEach } from "./collection.js";
import { compare } from "./compare.js";

const ORDER = answering("/order", { reply: JSON.stringify({ id: 7, tags: ["new", "paid"], buyer: { name: "Ann" }, note: null }) });

test("chai's words, each where it holds and where it does not", (t) => {
  // A subject, and what holds for it. The same with `not` has to fail.
  const claims = [
    ["order.id", "equal(7)", "be.a('number')", "be.above(6)", "be.at.most(7)", "be.within(1, 9)", "be.closeTo(7.1, 0.2)", "be.oneOf([7, 8])"],
    ["order.tags", "eql(['new', 'paid'])", "include('new')", "have.lengthOf(2)", "have.members(['paid', 'new'])", "be.an.instanceof(Array)"],
    ["order", "have.property('id', 7)", "have.nested.property('tags[1]')", "have.any.keys('id', 'x')", "deep.include({ buyer: { name: 'Ann' } })"],
    ["order.buyer", "have.all.keys('name')", "exist", "be.ok", "satisfy((buyer) => buyer.name)"],
    ["order.buyer.name", "match(/^A/)", "have.string('nn')"],
    ["order.note", "be.null"],
    ["order.missing", "be.undefined"],
    ["[]", "be.empty"],
    ["() => JSON.parse('{')", "throw(SyntaxError)"],
    ["pm.response", "have.status(200)", "have.status('OK')", "be.success", "have.header('content-type')", "have.jsonBody('buyer.name')"],
    ["pm.response", "have.jsonSchema({ required: ['id'] })"],
  ];
  const holding = claims.flatMap(([subject, ...words]) => words.map((word) => `pm.expect(${subject}).to.${word}`));
  const failing = holding.map((line) => line.replace(").to.", ").to.not."));
  const after = `const order = pm.response.json();\n${testEach([...holding, ...failing].join("\n"))}`;
  const expected = { requests: 1, passed: holding.length, failed: failing.length };
  return compare(t, folder("words", [request(`GET ${ORDER}`, { name: "order", after })]), expected);
});

test("only tests decide, and one that fails stops no other", (t) => {
  const after = testEach(`
    pm.response.to.be.ok
    pm.response.json()
    pm.expect("404").to.equal(404)
    pm.expect({}).to.equal({})
    pm.expect(1).to.be.tru
    pm.response.to.be.notFound
    return false`);
  const items = [request("GET /?status=404&reply=gone", { after: `${after}\npm.test.skip("skipped", () => pm.expect.fail());` })];
  return compare(t, folder("verdicts", items), { requests: 1, passed: 2, failed: 5 });
});

test("a status that no test looks at passes", (t) => compare(t, folder("untested", [request("GET /?status=500")]), { requests: 1 }));

test("the older interface", (t) => {
  const after = `
    var order = JSON.parse(responseBody);
    tests["status"] = responseCode.code === 200;
    tests["body"] = responseBody.has("paid");
    tests["header"] = postman.getResponseHeader("content-type") === responseHeaders["Content-Type"];
    tests["request"] = request.method === "GET" && environment.base.length > 0;
    tests["fails"] = order.note;
    postman.setEnvironmentVariable("id", order.id);
    postman.setGlobalVariable("buyer", order.buyer.name);`;
  const items = [
    request(`GET ${ORDER}`, { name: "order", after }),
    request("GET /{{buyer}}/{{id}}", { after: 'tests["stored as text"] = postman.getEnvironmentVariable("id") === "7";' }),
  ];
  return compare(t, folder("legacy", items), { requests: 2, passed: 5, failed: 1 });
});

test("scripts send requests", (t) => {
  const before = `
    const login = {
      url: pm.variables.replaceIn("{{base}}/login"),
      method: "POST",
      header: { "X-Client": "script" },
      body: { mode: "urlencoded", urlencoded: [{ key: "user", value: "ann" }] },
    };
    pm.sendRequest(login, (error, response) => pm.environment.set("echo", response.json().body));`;
  const after = `
    pm.test("waits for done", (done) => {
      pm.sendRequest(pm.environment.get("base") + "/first?status=418", (error, first) => {
        pm.sendRequest(pm.environment.get("base") + "/second/" + first.code, done);
      });
    });`;
  return compare(t, folder("sending", [request("GET /me?{{echo}}", { before, after })]), { requests: 4, passed: 1 });
});

test("scripts choose the next request", (t) => {
  const poll = `
    pm.environment.set("round", Number(pm.environment.get("round")) + 1);
    pm.execution.setNextRequest(pm.environment.get("round") < 3 ? pm.info.requestName : "finish");`;
  const items = [
    request("GET /skipped", { before: "pm.execution.skipRequest();" }),
    request("GET /poll/{{round}}", { name: "poll", after: poll }),
    request("GET /jumped-over"),
    folder("end", [request("GET /finish", { name: "finish", after: "postman.setNextRequest(null);" }), request("GET /never")]),
  ];
  return compare(t, folder("order", items), { requests: 4 }, { environment: { round: "0" } });
});

test("a request waits for timers and promises", (t) => {
  const before = `
    const note = (word) => pm.variables.set("trail", (pm.variables.get("trail") ?? "") + "/" + word);
    setTimeout(() => note("late"), 200);
    clearTimeout(setTimeout(() => note("cleared"), 1));
    const interval = setInterval(() => { note("tick"); clearInterval(interval); }, 10);
    Promise.resolve("promise").then(note);
    note("now");`;
  const after = 'setTimeout(() => pm.test("in a timer", () => pm.expect.fail()), 10);';
  return compare(t, folder("timers", [request("GET {{trail}}", { before, after })]), { requests: 1, failed: 1 });
});

test("scripts change the request", (t) => {
  const headers = `
    pm.request.headers.upsert({ key: "X-Old", value: "new" });
    pm.request.headers.remove("X-Gone");
    pm.request.headers.add({ key: "X-Base", value: "{{base}}" });`;
  const url = `
    pm.request.method = "DELETE";
    pm.request.url.path.push("7");
    pm.request.url.query.remove("drop");
    pm.request.url.addQueryParams([{ key: "added", value: "a b" }]);`;
  const items = [
    request("GET /headers", { header: rows({ "X-Old": "old", "X-Gone": "1" }), before: headers }),
    request("GET /orders?keep=1&drop=1", { before: url }),
    request("POST /body", { body: raw('{"a":1}', "json"), before: "pm.request.body.raw = JSON.stringify({ ...JSON.parse(pm.request.body.raw), b: 2 });" }),
    request("POST /form", { body: { mode: "urlencoded", urlencoded: rows({ a: "1" }) }, before: 'pm.request.body.urlencoded.add({ key: "b", value: "2" });' }),
  ];
  return compare(t, folder("changes", items), { requests: 4 });
});

test("libraries", (t) => {
  const before = 'pm.variables.set("signature", CryptoJS.HmacSHA256("text", "key").toString(CryptoJS.enc.Base64));';
  const after = testEach(`
    pm.expect(new (require("ajv"))().validate({ type: "string" }, 1)).to.be.false
    pm.expect(cheerio.load(pm.response.text())("b").text()).to.equal("bold")
    pm.expect(require("lodash").chunk([1, 2, 3], 2)).to.eql([[1, 2], [3]])
    pm.expect(_.map([{ id: 1 }], "id")).to.eql([1])
    pm.expect(require("moment").utc("2024-02-28").add(1, "day").format("D MMM")).to.equal("29 Feb")
    pm.expect(tv4.validate({}, { required: ["id"] })).to.be.false
    pm.expect(xml2Json(pm.response.text())).to.eql({ p: { b: "bold" } })
    pm.expect(require("uuid").v4()).to.have.lengthOf(36)
    pm.expect(atob(btoa("text"))).to.equal(Buffer.from("74657874", "hex").toString())`);
  const target = answering("/page", { reply: "<p><b>bold</b></p>", "content-type": "text/html" });
  const items = [request(`GET ${target}`, { name: "page", header: rows({ "X-Signature": "{{signature}}" }), before, after })];
  return compare(t, folder("libraries", items), { requests: 1, passed: 9 });
});

test("schemas and the words for a response judge as Postman's do", (t) => {
  const after = testEach(`
    pm.response.to.have.jsonSchema(undefined)
    pm.expect("x").to.have.jsonSchema({ format: "uuid" })
    pm.expect("2024-01-02 03:04:05Z").to.have.jsonSchema({ format: "date-time" })
    pm.expect("a-b").to.have.jsonSchema({ pattern: "^[\\\\w-.]+$" })
    pm.response.to.have.jsonSchema({ properties: { note: { type: "string", nullable: true } } }, { nullable: true })
    pm.response.to.have.jsonBody({ id: 7 })
    pm.response.to.have.responseTime.below(60000)
    pm.response.to.have.status("Ok")
    pm.response.to.not.have.header("content-type", "other")`);
  return compare(t, folder("schemas", [request(`GET ${ORDER}`, { name: "order", after })]), { requests: 1, passed: 5, failed: 4 });
});

test("older habits of scripts", (t) => {
  const after = `var responseBody = JSON.parse(responseBody);
    var tests = tests || {};
    tests.kept = responseBody.id === 8;
    pm.environment.set("list", [1]);
    pm.environment.get("list").push(2);
    ${testEach(`
      /(b+)/.test("abbc"); pm.expect(RegExp.$1).to.equal("bb")
      pm.expect(pm.execution.location.join()).to.equal("habits,My Folder,order")
      pm.expect(_.pick({ a: 1, b: 2 }, (value) => value > 1)).to.eql({ b: 2 })
      pm.expect(_.chain([{ a: 1 }]).pluck("a").value()).to.eql([1])
      pm.expect(_([1, 2]).contains(2)).to.be.true
      pm.expect(_.flatten([[[1]]], true)).to.eql([1])`)}`;
  const items = [folder("My Folder", [request(`GET ${ORDER}`, { name: "order", after })]), request("GET /next?{{list}}")];
  return compare(t, folder("habits", items), { requests: 2, passed: 6, failed: 1 });
});
