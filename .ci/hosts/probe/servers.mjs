// Servers that depart from MCP in one way each. "servers.mjs NAME" speaks over stdio, and "servers.mjs --listen" at /NAME.
import http from 'node:http';
import { createRequire } from 'node:module';
import readline from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const program = fileURLToPath(import.meta.url);

const serverInfo = { name: 'odd', version: '1' };
const handshake = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo };
const tool = { name: 'query', description: 'Runs a query.', inputSchema: { type: 'object' } };
const schema = fields => ({ inputSchema: { type: 'object', ...fields } });

// A behaviour has a function for each method that it answers in its own way. Null refuses the method.
// Its other keys change how the answers are sent.
const usual = { initialize: () => handshake, 'tools/list': () => ({ tools: [tool] }) };
const greets = change => ({ initialize: () => ({ ...handshake, ...change }) });
const lists = page => ({ 'tools/list': () => page });
const offers = change => lists({ tools: [{ ...tool, name: 'valid' }, { ...tool, ...change }] });
const emptyCursor = { 'tools/list': params => params?.cursor === '' ? { tools: [{ ...tool, name: 'second' }] } : { tools: [tool], nextCursor: '' } };
const complete = { resultType: 'complete', ttlMs: 0, cacheScope: 'private' };
const discoverOnly = behaviour => ({
  initialize: null,
  'server/discover': () => ({ ...complete, supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }),
  'tools/list': params => ({ ...complete, ...behaviour['tools/list'](params) }),
});

export const behaviours = {
  plain: {},
  'version-2024-10-07': greets({ protocolVersion: '2024-10-07' }),
  'version-unknown': greets({ protocolVersion: '2023-01-01' }),
  'no-server-info': greets({ serverInfo: undefined }),
  'no-server-version': greets({ serverInfo: { name: 'odd' } }),
  'empty-server-version': greets({ serverInfo: { name: 'odd', version: '' } }),
  'number-server-version': greets({ serverInfo: { name: 'odd', version: 1 } }),
  'null-server-title': greets({ serverInfo: { ...serverInfo, title: null } }),
  'no-capabilities': greets({ capabilities: undefined }),
  'empty-capabilities': greets({ capabilities: {} }),
  'null-capability': greets({ capabilities: { tools: {}, prompts: null } }),
  'null-instructions': greets({ instructions: null }),
  'no-input-schema': offers({ inputSchema: undefined }),
  'no-input-schema-alone': lists({ tools: [{ name: 'query' }] }),
  'empty-input-schema': offers({ inputSchema: {} }),
  'empty-input-schema-alone': lists({ tools: [{ name: 'query', inputSchema: {} }] }),
  'null-required': offers(schema({ required: null })),
  'true-required': offers(schema({ required: true })),
  'list-of-properties': offers(schema({ properties: [] })),
  'true-property': offers(schema({ properties: { a: true } })),
  'null-property': offers(schema({ properties: { a: null } })),
  'no-description': offers({ description: undefined }),
  'null-description': offers({ description: null }),
  'number-description': offers({ description: 1 }),
  'null-hint': offers({ annotations: { readOnlyHint: null } }),
  'string-hint': offers({ annotations: { readOnlyHint: 'yes' } }),
  'null-output-schema': offers({ outputSchema: null }),
  'no-tool-name': offers({ name: undefined }),
  'null-tool': lists({ tools: [null] }),
  'null-tools': lists({ tools: null }),
  'no-tools': lists({ tools: [] }),
  'refuses-list': { 'tools/list': null },
  'null-cursor': lists({ tools: [tool], nextCursor: null }),
  'empty-cursor': emptyCursor,
  'always-empty-cursor': lists({ tools: [tool], nextCursor: '' }),
  'repeated-cursor': lists({ tools: [tool], nextCursor: 'a' }),
  'repeated-cursor-new-tool': { 'tools/list': params => ({ tools: [{ ...tool, name: params?.cursor ?? 'first' }], nextCursor: 'a' }) },
  'discover-always-empty-cursor': discoverOnly(lists({ tools: [tool], nextCursor: '' })),
  'discover-empty-cursor': discoverOnly(emptyCursor),
  'discover-refuses-in-text': { ...discoverOnly(usual), refusal: 'Unsupported protocol version' },
  'discover-refuses-with-null-id': { ...discoverOnly(usual), refusal: '{"jsonrpc": "2.0", "id": null, "error": {"code": -32600, "message": "No"}}' },
  'discover-slowly': { ...discoverOnly(usual), delay: 2500 },
  'batch-of-one': { batch: true },
  'resumed-stream': { resumed: true },
  'discover-no-input-schema': discoverOnly(offers({ inputSchema: undefined })),
};

// Each is a status and a WWW-Authenticate header.
export const refusals = {
  'status-401': [401, 'Bearer'],
  'status-403': [403, 'Bearer error="invalid_token"'],
  'status-403-scope': [403, 'Bearer error="insufficient_scope", scope="read"'],
};

async function answer(name, { id, method, params }) {
  const { refusal, delay, batch } = behaviours[name];
  if (id === undefined) return '';
  if (method === 'initialize' && refusal) return refusal;
  if (method === 'server/discover' && delay) await setTimeout(delay);
  const result = { ...usual, ...behaviours[name] }[method]?.(params);
  const message = { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Method not found' } }) };
  return JSON.stringify(batch ? [message] : message);
}

// The answers of streams that were closed after their first event, by the id of that event.
const waiting = [];
const events = text => new Response(text, { headers: { 'Content-Type': 'text/event-stream' } });

// The server "sdk" is the official SDK, set to speak only MCP 2026-07-28.
const sdk = (part = '') => createRequire(process.env.SERVER_SDK)(`@modelcontextprotocol/server${part}`);
function sdkServer() {
  const server = new (sdk().McpServer)(serverInfo);
  server.registerTool(tool.name, { description: tool.description }, () => ({ content: [] }));
  return server;
}

async function respond(request) {
  const name = new URL(request.url).pathname.slice(1);
  // A host registers itself before it says that a login is needed.
  if (name === 'register') return Response.json({ ...await request.json(), client_id: 'client' }, { status: 201 });
  if (name === 'sdk') return sdk().createMcpHandler(sdkServer, { legacy: 'reject' }).fetch(request);
  if (refusals[name]) return new Response(null, { status: refusals[name][0], headers: { 'WWW-Authenticate': refusals[name][1] } });
  if (!behaviours[name]) return new Response(null, { status: 404 });
  if (request.headers.has('Last-Event-ID')) return events(`data: ${waiting[request.headers.get('Last-Event-ID')]}\n\n`);
  if (request.method !== 'POST') return new Response(null, { status: 405 });
  const body = await answer(name, await request.json());
  if (body === behaviours[name].refusal) return new Response(body, { status: 400 });
  if (body && behaviours[name].resumed) return events(`id: ${waiting.push(body) - 1}\nretry: 10\ndata: \n\n`);
  return new Response(body, { status: body ? 200 : 202, headers: { 'Content-Type': 'application/json' } });
}

async function main(name) {
  if (name === '--listen') {
    const server = http.createServer(async (incoming, outgoing) => {
      const { method, headers, url } = incoming;
      const response = await respond(new Request(`http://${headers.host}${url}`, { method, headers, body: await text(incoming) || undefined }));
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      for await (const chunk of response.body ?? []) outgoing.write(chunk);
      outgoing.end();
    }).listen(0, '127.0.0.1', () => console.log(`listening ${server.address().port}`));
  } else if (name === 'sdk') {
    sdk('/stdio').serveStdio(sdkServer, { legacy: 'reject' });
  } else {
    for await (const line of readline.createInterface(process.stdin)) {
      const message = await answer(name, JSON.parse(line));
      if (message) console.log(message);
    }
  }
}

if (process.argv[1] === program) await main(process.argv[2]);
