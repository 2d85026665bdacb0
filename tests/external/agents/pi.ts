// Runs the real pi agent against a scripted model on the loopback interface.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";

interface Request {
  messages: { role: string; content: unknown }[];
  tools: { function: { name: string } }[];
}

const repo = process.argv[2];
const requests: Request[] = [];

// The model calls pimap_find once if it is offered, then says that it is done.
const server = createServer(async (incoming, response) => {
  const request = (await json(incoming)) as Request;
  requests.push(request);
  const offered = request.tools.some((tool) => tool.function.name === "pimap_find");
  const calls = offered && request.messages.every((message) => message.role !== "tool");
  const call = { name: "pimap_find", arguments: JSON.stringify({ text: "discount" }) };
  const delta = calls
    ? { tool_calls: [{ index: 0, id: "call_1", type: "function", function: call }] }
    : { content: "All done." };
  const chunk = { id: "1", choices: [{ index: 0, delta, finish_reason: calls ? "tool_calls" : "stop" }] };
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const home = mkdtempSync(join(process.cwd(), "pi-"));
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
const local = { baseUrl, api: "openai-completions", apiKey: "x", models: [{ id: "m" }] };
writeFileSync(join(home, "models.json"), JSON.stringify({ providers: { local } }));

async function ask(path: string[]): Promise<Request[]> {
  const args = ["--print", "--approve", "--offline", "--no-session", "--model", "local/m", "Where are discounts?"];
  const env = { HOME: home, PI_CODING_AGENT_DIR: home, PATH: path.join(delimiter) };
  const running = promisify(execFile)("pi", args, { cwd: repo, env, timeout: 120_000 });
  running.child.stdin?.end();
  assert.match((await running).stdout, /All done/);
  return requests.splice(0);
}

const path = (process.env.PATH ?? "").split(delimiter);
const [first, second] = await ask(path);
assert.match(JSON.stringify(first.messages), /Tier 0.*# Root index.*Sells tea online/);
assert.match(JSON.stringify(first.messages), /Navigate this repository with its pimap maps/);
const answer = second.messages.find((message) => message.role === "tool");
assert.match(JSON.stringify(answer), /src\/cart\/discount\.rs/);

const [alone] = await ask(path.filter((dir) => !dir.endsWith("target/debug")));
assert.doesNotMatch(JSON.stringify(alone), /pimap_find|# Root index/);

server.close();
console.log("pi: Tier 0 was injected, a tool call was answered, and pi works without pimap");
