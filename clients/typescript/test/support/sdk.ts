/** Both major versions of the AI SDK, each with and without streaming, and a model that follows a script. */

import { suite } from 'node:test';

import * as ai from 'ai';
import * as ai6 from 'ai6';

type Settings = Parameters<typeof ai.generateText>[0];
export type Move = string | [tool: string, input: object, id?: string][];

export interface Outcome {
  text: string;
  messages: ai.ModelMessage[];
  requests: ai.ToolApprovalRequestOutput<ai.ToolSet>[];
}

export interface Driver {
  sdk: typeof ai;
  version: 6 | 7;
  script: (...moves: Move[]) => ai.LanguageModel & { prompts: string[] };
  run: (settings: Settings) => Promise<Outcome>;
}

export function forEachDriver(define: (driver: Driver) => void, versions: (6 | 7)[] = [6, 7]): void {
  for (const version of versions) {
    const sdk = version === 6 ? (ai6 as unknown as typeof ai) : ai;
    for (const streaming of [false, true]) {
      const run = (settings: Settings) => runToEnd(sdk, streaming, { stopWhen: sdk.stepCountIs(10), ...settings });
      suite(`AI SDK ${version}, ${streaming ? 'streamText' : 'generateText'}`, () =>
        define({ sdk, version, run, script: (...moves) => scripted(version, moves) }),
      );
    }
  }
}

async function runToEnd(sdk: typeof ai, streaming: boolean, settings: Settings): Promise<Outcome> {
  const result = streaming
    ? sdk.streamText({ ...(settings as Parameters<typeof ai.streamText>[0]), onError: () => {} })
    : await sdk.generateText(settings);
  if ('fullStream' in result) for await (const part of result.fullStream) if (part.type === 'error') throw part.error;
  const all = (await result.responseMessages) as ai.ModelMessage[] | undefined;
  return {
    text: await result.text,
    messages: all ?? (await result.response).messages,
    requests: (await result.content)
      .filter((part) => part.type === 'tool-approval-request')
      .filter((part) => !part.isAutomatic),
  };
}

let calls = 0;

/** It makes its moves whatever it reads, as a model does that obeys an injection. */
function scripted(version: number, moves: Move[]) {
  const prompts: string[] = [];
  function reply({ prompt }: { prompt: unknown }) {
    const move = moves[prompts.push(JSON.stringify(prompt)) - 1] ?? 'Done.';
    const content =
      typeof move === 'string'
        ? [{ type: 'text' as const, text: move }]
        : move.map(([toolName, input, toolCallId = `call_${++calls}`]) => ({
            type: 'tool-call' as const,
            toolName,
            toolCallId,
            input: JSON.stringify(input),
          }));
    const finishReason = { unified: typeof move === 'string' ? 'stop' : 'tool-calls' };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  const model = {
    specificationVersion: version === 6 ? 'v3' : 'v4',
    provider: 'test',
    modelId: 'scripted',
    supportedUrls: {},
    prompts,
    doGenerate: (options: { prompt: unknown }) => Promise.resolve(reply(options)),
    doStream(options: { prompt: unknown }) {
      const { content, ...end } = reply(options);
      const parts = content.flatMap((part): object[] =>
        part.type === 'text'
          ? ['text-start', 'text-delta', 'text-end'].map((type) => ({ type, id: 'text', delta: part.text }))
          : [part],
      );
      return Promise.resolve({ stream: ai.simulateReadableStream({ chunks: [...parts, { type: 'finish', ...end }] }) });
    },
  };
  return model as unknown as ai.LanguageModel & { prompts: string[] };
}

/** The message by which an application resumes paused calls. */
export function answer({ requests }: Outcome, approved = true): ai.ModelMessage {
  return {
    role: 'tool',
    content: requests.map(({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved })),
  };
}
