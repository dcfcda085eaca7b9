/** A real server for one test file, and a relay in front of it that can fail. */

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { after, type TestContext } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Approver, Client, type ClientOptions, type Decision, type Session } from '../../src/index.js';
import { Transport } from '../../src/transport.js';

const program = fileURLToPath(new URL('../../../../bin/authz-server', import.meta.url));
const keys = { REMIT_APP_KEY: 'test-application-key', REMIT_APPROVER_KEY: 'test-approver-key' };

interface Event {
  turn?: { text: string; assistantText: string; system: boolean };
  observation?: {
    observation: { callId: string; text: string; source: string; isError: boolean; incomplete: boolean };
  };
  decision?: { call: { id: string; arguments: string }; decision: Decision };
  agent?: { parentId: string; name: string; task: string };
}

export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'remit-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function startServer({ settings = 'profile: balanced', flags = [] as string[] } = {}) {
  const config = join(scratchFolder(), 'remit.yaml');
  writeFileSync(config, settings);
  const common = ['--listen=127.0.0.1:0', '--metrics-listen=127.0.0.1:0', '--log-format=json'];
  const child = spawn(program, ['serve', ...common, '--database=sqlite::memory:', `--config=${config}`, ...flags], {
    env: { PATH: process.env.PATH, ...keys },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  after(() => child.kill());
  let [address, log] = ['', ''];
  for await (const line of createInterface(child.stderr)) {
    log += line;
    address = /"msg":"serving","address":"([^"]+)"/.exec(line)?.[1] ?? '';
    if (address) break;
  }
  assert.ok(address, log);
  child.stderr.resume();

  const patient = { server: address, timeoutMs: 60_000 };
  return {
    address,
    approver: new Approver({ ...patient, key: keys.REMIT_APPROVER_KEY }),
    client: (options: ClientOptions = {}) => new Client({ ...patient, appKey: keys.REMIT_APP_KEY, ...options }),
    /** What the server has recorded of a session. */
    async log(session: Session) {
      const request = { sessionId: session.id, pageSize: 1000 };
      const { events } = await new Transport(patient).call<{ events: Event[] }>(
        'GetSession',
        keys.REMIT_APP_KEY,
        request,
      );
      return {
        turns: events.flatMap((event) => event.turn ?? []),
        observations: events.flatMap((event) => event.observation?.observation ?? []),
        decisions: events.flatMap((event) => event.decision ?? []),
        subAgents: events.flatMap((event) => (event.agent?.parentId ? event.agent : [])),
      };
    },
  };
}

/** `lose` passes the request on and drops the reply. */
export type Fault = 'drop' | 'lose' | 'stall' | ((response: ServerResponse) => void) | undefined;

export async function startRelay(t: TestContext, upstream: string) {
  const relay = { address: '', fault: (() => undefined) as (rpc: string) => Fault, requests: [] as [string, string][] };
  const server = createServer((request, response) => {
    void (async () => {
      const [rpc, body] = [request.url?.split('/').at(-1) ?? '', await text(request)];
      relay.requests.push([rpc, body]);
      const fault = relay.fault(rpc);
      if (fault === 'stall') return;
      if (fault === 'drop') return response.destroy();
      if (typeof fault === 'function') return fault(response);
      const headers = { authorization: request.headers.authorization ?? '' };
      const reply = await fetch(`http://${upstream}${request.url}`, { method: 'POST', headers, body });
      if (fault === 'lose') response.destroy();
      else response.writeHead(reply.status).end(await reply.text());
    })();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  relay.address = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return relay;
}
