/** Joins Remit's asks to AI SDK 7's `toolApproval` setting, which would otherwise hide them. */

import type { GenericToolApprovalFunction, SingleToolApprovalFunction, ToolApprovalStatus, ToolSet } from 'ai';

import type { Checkpoint, ToolCall } from './checkpoint.js';
import { resumes } from './messages.js';

type Context = Record<string, unknown>;
type ForAll = GenericToolApprovalFunction<ToolSet, never, Context>;
type ForOne = SingleToolApprovalFunction<unknown, unknown, Context>;
export type ToolApproval = ForAll | Record<string, ToolApprovalStatus | ForOne>;

const originals = new WeakMap<ToolApproval, ToolApproval>();

export function joinApproval(checkpoint: Checkpoint, guarded: ReadonlySet<string>, given: ToolApproval): ToolApproval {
  async function join(call: ToolCall, own: ToolApprovalStatus): Promise<ToolApprovalStatus> {
    const type = typeof own === 'object' ? own.type : own;
    if (type === 'denied' || !guarded.has(call.toolName) || resumes(call.messages, call.toolCallId)) return own;
    const applicationPauses = type === 'user-approval';
    const pause = await checkpoint.pauses(call, applicationPauses);
    if (pause === applicationPauses) return own;
    return pause ? 'user-approval' : 'not-applicable';
  }

  function forOne(toolName: string, own: ToolApprovalStatus | ForOne): ForOne {
    return async (input, options) =>
      join({ ...options, toolName, input }, typeof own === 'function' ? await own(input, options) : own);
  }

  const own = originals.get(given) ?? given;
  const joined: ToolApproval =
    typeof own === 'function'
      ? async (options) => join({ ...options.toolCall, messages: options.messages }, await own(options))
      : Object.fromEntries(Object.entries(own).map(([name, status]) => [name, status && forOne(name, status)]));
  originals.set(joined, own);
  return joined;
}
