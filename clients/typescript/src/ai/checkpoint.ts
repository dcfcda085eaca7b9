/** Decides a call where the SDK asks whether to pause, and hands that decision on to the call's run. */

import type { ModelMessage } from 'ai';

import { RemitError, warn } from '../errors.js';
import { Gate, type Running } from '../gate.js';
import { isWaiting } from '../types.js';
import { isRecord } from '../wire.js';
import type { Conversation } from './conversation.js';
import { resumes, scopeOf } from './messages.js';

export interface ToolCall {
  toolName: string;
  toolCallId: string;
  input: unknown;
  messages: ModelMessage[];
}

export class Checkpoint {
  /** By a call's parsed input, which the SDK passes to both hooks. */
  readonly #checked = new WeakMap<object, Promise<Gate>>();
  /** By a step's messages, which the SDK gives to the calls of one reply and to no others. */
  readonly #firstCalls = new WeakMap<ModelMessage[], string>();

  constructor(readonly conversation: Conversation) {}

  /** Whether the SDK should pause for a person. It never lets a call run: only `admit` does. */
  async pauses(call: ToolCall, applicationPauses: boolean): Promise<boolean> {
    // On resuming, AI SDK 6 denies a call that says it needs no approval.
    if (resumes(call.messages, call.toolCallId)) return true;
    let pause = applicationPauses;
    const checked = (async () => {
      const gate = this.#gate(call);
      const decision = await gate.check({ chosenWith: this.#firstCalls.get(call.messages) });
      if (!this.#firstCalls.has(call.messages)) this.#firstCalls.set(call.messages, decision.callId);
      // Nobody is asked about a call that is denied anyway.
      pause = decision.proceed ? applicationPauses : isWaiting(decision);
      return gate;
    })();
    await checked.catch((error: unknown) => {
      if (error instanceof RemitError) warn(`${call.toolName} could not be checked: ${error.message}`);
    });
    if (!pause && isRecord(call.input)) this.#checked.set(call.input, checked);
    return pause;
  }

  /** Throws unless the call may run. The SDK gives that error to the model, in place of a result. */
  async admit(call: ToolCall, signal: AbortSignal | undefined): Promise<[Gate, Running]> {
    // A call that is resumed runs before the first step is prepared.
    if (resumes(call.messages, call.toolCallId)) await this.conversation.open(call.messages);
    const gate = await (this.#take(call.input) ?? this.#gate(call));
    return [gate, await gate.admit(signal)];
  }

  #take(input: unknown): Promise<Gate> | undefined {
    if (!isRecord(input)) return undefined;
    const checked = this.#checked.get(input);
    this.#checked.delete(input);
    return checked;
  }

  #gate({ toolName, toolCallId, input, messages }: ToolCall): Gate {
    this.conversation.noteGuarded(toolCallId);
    return new Gate(this.conversation.agent(messages), toolName, input, toolCallId, scopeOf(messages, toolCallId));
  }
}
