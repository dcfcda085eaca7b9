/** The path of one guarded call, which `guard` and the AI SDK integration share. */

import { AsyncLocalStorage } from 'node:async_hooks';

import { ApprovalRequiredError, DeniedError, RemitError } from './errors.js';
import type { AuthorizeOptions, Session } from './session.js';
import { digest, exactJson } from './text.js';
import { type Decision, isWaiting } from './types.js';

/** A guarded call whose tool is running. An agent that starts inside it is a sub-agent. */
export interface Running {
  session: Session;
  decision: Decision;
}

export const running = new AsyncLocalStorage<Running>();

const runsBySession = new WeakMap<Session, Map<string, number>>();

export class Gate {
  readonly #arguments: string;
  readonly #baseId: string;
  readonly #runs: Map<string, number>;
  #checked: Decision | undefined;

  /** The call's id is the same when a framework resumes it, though models repeat ids and some write long ones. */
  constructor(
    readonly session: Session,
    readonly tool: string,
    readonly input: unknown,
    frameworkId: string,
    scope = '',
  ) {
    this.#arguments = exactJson(input);
    this.#baseId = `${idPrefix(frameworkId)}${digest(scope, tool, this.#arguments).slice(0, 16)}`;
    this.#runs = runsBySession.get(session) ?? new Map<string, number>();
    runsBySession.set(session, this.#runs);
  }

  /** Decides the call, and waits for a person as long as the client is set to. */
  async check(options: AuthorizeOptions): Promise<Decision> {
    const { session } = this;
    const call = { id: this.#id(), tool: this.tool, arguments: this.#arguments };
    const decision = await session.authorize(call, options);
    const { approvalWaitMs } = session.link.connection;
    if (!isWaiting(decision) || !approvalWaitMs) return (this.#checked = decision);
    await session.link.despiteOutage(() => session.waitApproval(decision.approvalId, approvalWaitMs, options));
    return (this.#checked = await session.authorize(call, options));
  }

  /** Throws unless the call may run. One decision admits one run, so a repeat of the call gets its own. */
  async admit(signal?: AbortSignal): Promise<Running> {
    let decision = this.#checked;
    while (decision?.callId !== this.#id()) decision = await this.check({ signal });
    if (!decision.proceed) throw new (isWaiting(decision) ? ApprovalRequiredError : DeniedError)(decision);
    this.#runs.set(this.#baseId, (this.#runs.get(this.#baseId) ?? 0) + 1);
    return { session: this.session, decision };
  }

  /** Starts the tool. Nothing can come between the last look at its arguments and that. */
  start<T>(call: Running, body: () => T): T {
    if (exactJson(this.input) !== this.#arguments)
      throw new RemitError(`the arguments of ${this.tool} changed after their check`);
    return running.run(call, body);
  }

  #id(): string {
    const runs = this.#runs.get(this.#baseId);
    return runs ? `${this.#baseId}:${runs + 1}` : this.#baseId;
  }
}

/** How the id of each call with this framework id starts. */
export function idPrefix(frameworkId: string): string {
  return `${frameworkId.slice(0, 48).replace(/[^\w.-]/g, '_')}:${digest(frameworkId).slice(0, 6)}`;
}
