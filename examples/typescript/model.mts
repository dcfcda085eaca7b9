// Stands in for a provider's model, so that the example needs no API key.

import { MockLanguageModelV3 } from 'ai/test';

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/** Makes one of the calls at each step, and then answers. */
export function scriptedModel(calls: [tool: string, input: object][]): MockLanguageModelV3 {
  let step = 0;
  return new MockLanguageModelV3({
    doGenerate() {
      const call = calls[step++];
      return Promise.resolve({
        content: [
          call
            ? { type: 'tool-call', toolCallId: `call_${step}`, toolName: call[0], input: JSON.stringify(call[1]) }
            : { type: 'text', text: 'Noor has the summary.' },
        ],
        finishReason: { unified: call ? 'tool-calls' : 'stop', raw: undefined },
        usage,
        warnings: [],
      });
    },
  });
}
