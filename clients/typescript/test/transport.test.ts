import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspect } from 'node:util';

import { type ClientOptions, UnavailableError } from '../src/index.js';
import { serverUrl } from '../src/transport.js';
import { ASK_BEFORE_SENDING, REQUEST } from './support/office.js';
import { type Fault, scratchFolder, startRelay, startServer } from './support/server.js';

const [key, certificate] = ['key.pem', 'certificate.pem'].map((name) => join(scratchFolder(), name)) as [
  string,
  string,
];
const subject = '-subj /CN=remit -addext subjectAltName=IP:127.0.0.1';
execFileSync(
  'openssl',
  [...`req -x509 -newkey rsa:2048 -nodes ${subject}`.split(' '), '-keyout', key, '-out', certificate],
  { stdio: 'pipe' },
);
const server = await startServer();
const tlsServer = await startServer({ flags: ['--tls-cert', certificate, '--tls-key', key] });

const call = { id: '1', tool: 'send_email' };
const task = { request: REQUEST, tools: [{ name: 'send_email' }], policy: ASK_BEFORE_SENDING };
const decide = (options: ClientOptions) =>
  server
    .client({ retries: 0, ...options })
    .session(task)
    .authorize(call);
const reply =
  (status: number, body: string, headers = {}): Fault =>
  (response) =>
    response.writeHead(status, headers).end(body);

const outages: Record<string, Fault> = {
  'a dropped connection': 'drop',
  silence: 'stall',
  'a reply that stops half way': (response) => response.write('{'),
  "a gateway's error page": reply(502, '<html>'),
  'a lost database': reply(503, '{"code":"unavailable","reason":"STORE_UNAVAILABLE"}'),
};
for (const [name, fault] of Object.entries(outages)) {
  test(`${name} is an outage`, async (t) => {
    const relay = await startRelay(t, server.address);
    relay.fault = () => fault;
    await assert.rejects(decide({ server: relay.address, timeoutMs: 200 }), UnavailableError);
    const { proceed, unchecked } = await decide({ server: relay.address, timeoutMs: 200, failOpen: true });
    assert.ok(proceed && unchecked);
  });
}

const faults: Record<string, Fault> = {
  'a rate limit': reply(429, '{"code":"resource_exhausted","reason":"RATE_LIMITED"}'),
  "the server's own failure": reply(500, '{"code":"internal","reason":"INTERNAL"}'),
  'a sign-in page': reply(200, '<html>'),
  'a redirect': reply(307, '', { location: '/elsewhere' }),
  'an empty reply': reply(200, '{}'),
  "another call's decision": reply(200, '{"decisions":[{"call_id":"2","proceed":true}]}'),
};
for (const [name, fault] of Object.entries(faults)) {
  test(`${name} does not open a client that fails open`, async (t) => {
    const relay = await startRelay(t, server.address);
    relay.fault = (rpc) => (rpc === 'Authorize' ? fault : undefined);
    await assert.rejects(decide({ server: relay.address, failOpen: true }), { name: 'RemitError' });
  });
}

test('failing open does not release a call that waits for a person', async (t) => {
  const relay = await startRelay(t, server.address);
  const session = server.client({ server: relay.address, retries: 0, failOpen: true }).session(task);
  await session.authorize(call);
  relay.fault = () => 'drop';
  assert.equal((await session.authorize(call)).proceed, false);
});

test('an abort is no outage', async (t) => {
  const [relay, abort] = [await startRelay(t, server.address), new AbortController()];
  relay.fault = (rpc) => (rpc === 'Authorize' ? () => abort.abort() : undefined);
  const session = server.client({ server: relay.address, failOpen: true }).session(task);
  await assert.rejects(session.authorize(call, { signal: abort.signal }), { name: 'AbortError' });
});

test('TLS trusts the CA file, and a bad certificate or key is no outage', async () => {
  assert.equal((await decide({ server: tlsServer.address, caFile: certificate })).verdict, 'ask');
  await assert.rejects(decide({ server: `https://${tlsServer.address}`, failOpen: true }), /RemitError.*certificate/);
  await assert.rejects(decide({ appKey: 'wrong', failOpen: true }), { reason: 'BAD_CREDENTIAL' });
});

test('credentials stay out of what is printed', async () => {
  const session = server.client().session(task);
  await session.sync();
  assert.doesNotMatch(inspect([server.client(), session, server.approver], { depth: null }), /key|token/i);
  await assert.rejects(decide({ appKey: 'secret\nvalue' }), (error) => !inspect(error).includes('secret'));
});

test('a bare address uses TLS unless it is loopback', () => {
  const urls = {
    'localhost:7420': 'http://localhost:7420',
    '[::1]:7420': 'http://[::1]:7420',
    '127.0.0.1:443': 'http://127.0.0.1:443',
    '127.0.0.1.example.com:7420': 'https://127.0.0.1.example.com:7420',
    'http://remit.example:7420/behind/a/proxy/': 'http://remit.example:7420/behind/a/proxy',
  };
  for (const [address, url] of Object.entries(urls)) assert.equal(serverUrl(address, false), url);
  for (const address of ['grpc://remit:1', 'user:secret@remit:1', 'remit:port'])
    assert.throws(() => serverUrl(address, false), /host:port/);
});
