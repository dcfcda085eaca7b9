/** Sorts the AI SDK's messages into the user's own words and everything else. */

import type { ModelMessage, ToolResultPart } from 'ai';

import { type Entry, outside, systemTurn, userTurn } from '../entries.js';
import { type Content, digest, resultContent } from '../text.js';
import { fromWire } from '../wire.js';

export interface Trust {
  /** Whether user messages are the user's own words. */
  user: boolean;
  system: boolean;
  /** The session started elsewhere, with the conversation's first turn. */
  joined?: boolean;
  /** Whether the server has this result already. */
  reported: (result: ToolResultPart) => boolean;
}

/** What the server should know of these messages, oldest first. */
export function* entriesOf(messages: readonly ModelMessage[], trust: Trust): Generator<Entry> {
  const repeats = new Map<string, number>();
  const request = trust.joined ? answeredRequest(messages) : undefined;
  let answered = '';
  for (const message of messages) {
    const content = textOf(message.content);
    const source = markedSource(message);
    if (message.role === 'user' && trust.user && !source) {
      const key = digest(content.text, answered);
      const repeat = repeats.get(key) ?? 0;
      repeats.set(key, repeat + 1);
      // The request that started a session has no id, so the server could not tell that it is a repeat.
      if (content.text && message !== request) yield userTurn(content.text, answered, repeat);
      if (content.incomplete) yield outside({ text: '', incomplete: true }, "attached to the user's message");
    } else if (message.role === 'system' && trust.system && !source) {
      if (content.text) yield systemTurn(content.text);
    } else if (source || message.role === 'user' || message.role === 'system') {
      yield outside(content, source || `${message.role} message`);
    }
    for (const part of partsOf(message)) {
      if (part.type !== 'tool-result' || part.output.type === 'execution-denied' || trust.reported(part)) continue;
      const { text, incomplete } = outputContent(part.output);
      // A provider's own tool shows the model more than the reply holds.
      yield outside({ text, incomplete: incomplete || message.role === 'assistant' }, part.toolName);
    }
    const isAnswer =
      message.role === 'assistant' && !source && !partsOf(message).some((part) => part.type === 'tool-call');
    if (message.role !== 'system') answered = isAnswer ? content.text : '';
  }
}

function answeredRequest(messages: readonly ModelMessage[]): ModelMessage | undefined {
  const first = messages.findIndex((message) => message.role === 'user' && !markedSource(message));
  return first < messages.findLastIndex((message) => message.role === 'assistant') ? messages[first] : undefined;
}

/** Who wrote a message that is not what its role says, or else "". */
function markedSource(message: ModelMessage): string {
  const source = message.providerOptions?.remit?.source;
  if (source !== undefined) return typeof source === 'string' && source ? source : 'outside content';
  return message.summary === true ? 'summary' : '';
}

type Part = Exclude<ModelMessage['content'], string>[number];

export function partsOf({ content }: ModelMessage): readonly Part[] {
  return typeof content === 'string' ? [] : content;
}

export function textOf(content: string | readonly { type: string; text?: string }[]): Content {
  if (typeof content === 'string') return { text: content, incomplete: false };
  const texts = content.filter((part) => part.type === 'text').map((part) => part.text ?? '');
  // MCP servers send a list as one block for each record.
  const isList = texts.length > 1 && texts.every(fromWire);
  return { text: isList ? `[${texts.join(',')}]` : texts.join('\n'), incomplete: texts.length < content.length };
}

export function outputContent(output: ToolResultPart['output']): Content {
  if (output.type === 'content') return textOf(output.value);
  return resultContent(output.type === 'execution-denied' ? output.reason : output.value);
}

/** Whether these messages end with a person's answer about this call. */
export function resumes(messages: readonly ModelMessage[], toolCallId: string): boolean {
  const last = messages.at(-1);
  const answers = last ? partsOf(last).filter((part) => part.type === 'tool-approval-response') : [];
  if (answers.length === 0) return false;
  return messages
    .flatMap(partsOf)
    .filter((part) => part.type === 'tool-approval-request')
    .some(
      (request) =>
        request.toolCallId === toolCallId && answers.some((answer) => answer.approvalId === request.approvalId),
    );
}

/** Tells apart a model's uses of one id, in a way that a pause does not change. */
export function scopeOf(messages: readonly ModelMessage[], toolCallId: string): string {
  const earlier = messages
    .flatMap(partsOf)
    .filter((part) => part.type === 'tool-result' && part.toolCallId === toolCallId);
  const request = messages.findLast((message) => message.role === 'user');
  return digest(earlier.length, request && textOf(request.content).text);
}
