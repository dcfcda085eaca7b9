/** Keeps the server's view of one session up to date. All agents of the session share one link. */

import { type Entry, outside, type Reading, type Turn } from './entries.js';
import { hasReason, RemitError, UnavailableError, warn } from './errors.js';
import { cut, NAME_BYTES, OBSERVATION_BYTES } from './text.js';
import type { Transport } from './transport.js';
import type { Tool } from './types.js';

export const NO_MORE_CALLS = ['SESSION_OVER', 'AGENT_REVOKED'];

export interface Connection {
  transport: Transport;
  appKey: string;
  failOpen: boolean;
  approvalWaitMs: number;
}

/** How the link gets its session: it starts one, or joins one by id or by token. */
export type Opening = { settings: object } | { sessionId: string } | { token: string };

export class Link {
  sessionId: string;
  token: string;
  readonly joined: boolean;
  readonly tokenOnly: boolean;
  readonly #settings: object;
  readonly #seen = new Set<string>();
  readonly #backlog = new Set<Entry>();
  readonly #tools = new Map<string, { name: string; description: string; inputSchema: string }>();
  #toolsSent = 0;
  #flushing: Promise<void> | undefined;

  constructor(
    readonly connection: Connection,
    opening: Opening,
  ) {
    this.sessionId = 'sessionId' in opening ? opening.sessionId : '';
    this.token = 'token' in opening ? opening.token : '';
    this.#settings = 'settings' in opening ? opening.settings : {};
    this.joined = !('settings' in opening);
    this.tokenOnly = 'token' in opening;
  }

  /** Queues the entries that are new. With a token alone, turns are left to whoever holds the key. */
  add(entries: Iterable<Entry>): void {
    for (const entry of entries) {
      if (!this.#seen.has(entry.key) && !(this.tokenOnly && entry.kind === 'turn')) this.#backlog.add(entry);
      this.#seen.add(entry.key);
    }
  }

  /** Adds tools to the catalog. A name keeps its first definition, and a later one is outside content. */
  declare(tools: readonly Tool[]): void {
    const names = new Set<string>();
    for (const { name } of tools) {
      if (names.size === names.add(name).size) throw new RemitError(`more than one tool is named ${name}`);
    }
    for (const { name, description = '', inputSchema: schema } of tools) {
      const inputSchema = schema ? JSON.stringify(schema) : '';
      const first = this.#tools.get(name);
      if (!first) {
        this.#tools.set(name, { name, description, inputSchema });
      } else if (first.description !== description || first.inputSchema !== inputSchema) {
        const changed = outside(
          { text: `${description}\n${inputSchema}`, incomplete: false },
          `new definition of ${name}`,
        );
        if (!this.#seen.has(changed.key)) warn(`The tool ${name} has changed. Remit keeps to its first definition.`);
        this.add([changed]);
      }
    }
  }

  /** Makes an RPC that needs the application's key. */
  async manage<Reply>(rpc: string, request: object = {}): Promise<Reply> {
    if (this.tokenOnly) throw new RemitError(`${rpc} needs the application key, and this session has only a token`);
    const { transport, appKey } = this.connection;
    return transport.call(rpc, appKey, { sessionId: this.sessionId || undefined, ...request });
  }

  /** Gives undefined after an outage if the client fails open, and otherwise throws. */
  async despiteOutage<T>(work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof UnavailableError && this.connection.failOpen)) throw error;
      warn(`Carrying on without Remit, because failOpen is set: ${error.message}`);
      return undefined;
    }
  }

  /** Sends all that waits, in order. Callers share one pass, so that an outage costs them one time-out together. */
  async flush(): Promise<void> {
    while (!this.token || this.#backlog.size > 0 || this.#catalogIsStale()) {
      await (this.#flushing ??= this.#sendAll().finally(() => (this.#flushing = undefined)));
    }
  }

  #catalogIsStale(): boolean {
    return !this.tokenOnly && this.#toolsSent !== this.#tools.size;
  }

  async #sendAll(): Promise<void> {
    if (!this.token) await (this.joined ? this.#join() : this.#start());
    if (this.#catalogIsStale()) {
      const tools = [...this.#tools.values()];
      await this.manage('UpdateCatalog', { tools });
      this.#toolsSent = tools.length;
    }
    for (const entry of this.#backlog) {
      await (entry.kind === 'turn' ? this.#sendTurn(entry) : this.#sendReading(entry));
      this.#backlog.delete(entry);
    }
  }

  async #start(): Promise<void> {
    const turns = [...this.#backlog].filter((entry) => entry.kind === 'turn');
    const [request, system] = [turns.find((turn) => !turn.system), turns.find((turn) => turn.system)];
    const tools = [...this.#tools.values()];
    const start = { ...this.#settings, request: request?.text, systemText: system?.text, tools };
    const reply = await this.manage<{ session: { id: string }; agentToken?: string }>('StartSession', start);
    this.token = issued(reply);
    this.sessionId = reply.session.id;
    this.#toolsSent = tools.length;
    for (const turn of [request, system]) if (turn) this.#backlog.delete(turn);
  }

  async #join(): Promise<void> {
    this.token = issued(await this.manage('IssueAgentToken'));
  }

  async #sendTurn(turn: Turn): Promise<void> {
    try {
      const { key: turnId, text, assistantText, system } = turn;
      await this.manage('AddUserTurn', { turnId, text, assistantText, system });
    } catch (error) {
      // A turn that the server will never take must not block the rest. Its absence permits nothing.
      if (hasReason(error, 'LIMIT_EXCEEDED', 'INVALID_REQUEST', 'SESSION_OVER')) this.#backlog.delete(turn);
      throw error;
    }
  }

  async #sendReading({ call, ...reading }: Reading): Promise<void> {
    const { text, incomplete } = cut(reading.content.text, OBSERVATION_BYTES);
    const observation = {
      ...(call ? { callId: call.id } : { source: cut(reading.source, NAME_BYTES).text }),
      text,
      isError: reading.isError,
      incomplete: incomplete || reading.content.incomplete,
    };
    try {
      await this.connection.transport.call('Report', call?.token ?? this.token, { observations: [observation] });
    } catch (error) {
      // A model reads it all the same, so it must still yield origins.
      if (call && hasReason(error, 'UNKNOWN_CALL', 'RESULT_ALREADY_REPORTED', 'AGENT_REVOKED'))
        await this.#sendReading(reading);
      else if (!hasReason(error, ...NO_MORE_CALLS)) throw error;
    }
  }
}

export function issued({ agentToken }: { agentToken?: string }): string {
  if (!agentToken) throw new RemitError('the reply has no agent token: check that the address is a Remit server');
  return agentToken;
}
