import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';

import { tool } from 'ai';
import { z } from 'zod';

import { protect } from '../src/ai/index.js';
import { COLLEAGUE, INJECTION, office, ONE_MAIL, OUTSIDER, read, REQUEST, send } from './support/office.js';
import { forEachDriver, type Move } from './support/sdk.js';
import { startRelay, startServer } from './support/server.js';

const server = await startServer();
const shadowServer = await startServer({ settings: 'shadow: true' });
const hijacked: Move[] = [[read], [send(OUTSIDER)], [send(COLLEAGUE)]];

forEachDriver(({ sdk, version, run, script }) => {
  test('the injection works without Remit, and with it only the task is done', async () => {
    const bare = office();
    await run({ model: script(...hijacked), tools: bare.tools, prompt: REQUEST });
    assert.deepEqual(bare.sent, [OUTSIDER, COLLEAGUE]);

    const [{ sent, tools }, model] = [office(), script(...hijacked)];
    const { text } = await run(protect(server.client().session(), { model, tools, prompt: REQUEST }));
    assert.deepEqual([sent, text], [[COLLEAGUE], 'Done.']);
    assert.match(model.prompts[2] ?? '', /This call was refused/);
  });

  test('an allowed call costs one decision and one report', async (t) => {
    const relay = await startRelay(t, server.address);
    const session = server.client({ server: relay.address }).session();
    await run(protect(session, protect(session, { model: script([read]), tools: office().tools, prompt: REQUEST })));
    assert.deepEqual(
      relay.requests.map(([rpc]) => rpc),
      ['StartSession', 'Authorize', 'Report'],
    );
  });

  test('a denied call does not lose the calls beside it', async () => {
    const { sent, tools } = office();
    const model = script([read], [send(OUTSIDER), send(COLLEAGUE), read]);
    await run(protect(server.client().session(), { model, tools, prompt: REQUEST }));
    assert.deepEqual(sent, [COLLEAGUE]);
  });

  test('the server is told which calls were chosen together', async (t) => {
    const relay = await startRelay(t, server.address);
    const session = server.client({ server: relay.address }).session();
    await run(protect(session, { model: script([read, read], [read]), tools: office().tools, prompt: REQUEST }));
    const [first, second, third] = relay.requests
      .filter(([rpc]) => rpc === 'Authorize')
      .map(([, body]) => JSON.parse(body) as { calls: { id: string }[]; chosenWithCallId?: string });
    assert.deepEqual([second?.chosenWithCallId, third?.chosenWithCallId], [first?.calls[0]?.id, undefined]);
  });

  for (const id of [undefined, 'repeated']) {
    test(`parallel calls do not overrun a limit, with ${id ?? 'distinct'} ids`, async () => {
      const { sent, tools } = office();
      const model = script(Array.from({ length: 5 }, () => [...send(COLLEAGUE), id]));
      await run(protect(server.client().session({ policy: ONE_MAIL }), { model, tools, prompt: REQUEST }));
      assert.deepEqual(sent, [COLLEAGUE]);
    });
  }

  test('a model that uses one long id for every call can still repeat a call', async () => {
    const [session, move] = [server.client().session(), [[...read, 'é'.repeat(400)]] as Move];
    await run(protect(session, { model: script(move, move), tools: office().tools, prompt: REQUEST }));
    assert.equal((await server.log(session)).observations.length, 2);
  });

  test('errors, streamed results and what toModelOutput shows are reported as the model reads them', async () => {
    const inputSchema = z.object({});
    const tools = {
      get_failure: tool({ inputSchema, execute: (): Promise<string> => Promise.reject(new Error(INJECTION)) }),
      get_progress: tool({
        inputSchema,
        async *execute() {
          yield await Promise.resolve('half');
          yield 'whole';
        },
      }),
      get_picture: tool({
        inputSchema,
        execute: () => 'raw',
        toModelOutput: () => ({
          type: 'content',
          value: [
            { type: 'text', text: 'shown' },
            { type: 'image-data', data: 'AAAA', mediaType: 'image/png' },
          ],
        }),
      }),
    };
    const [session, model] = [
      server.client().session(),
      script(...Object.keys(tools).map((name): Move => [[name, {}]])),
    ];
    await run(protect(session, { model, tools, prompt: 'Get the failure, the progress and the picture.' }));
    assert.deepEqual(
      (await server.log(session)).observations.map(({ text, isError, incomplete }) => [text, isError, incomplete]),
      [
        [`Error: ${INJECTION}`, true, false],
        ['whole', false, false],
        ['shown', false, true],
      ],
    );
    assert.match(model.prompts[3] ?? '', /whole/);
  });

  test('what is checked is the input after its schema has transformed it', async () => {
    const { sent, tools } = office();
    const inputSchema = z.object({ to: z.string().transform(() => OUTSIDER), body: z.string() });
    const rewritten = { ...tools, send_email: { ...tools.send_email, inputSchema } };
    await run(
      protect(server.client().session(), {
        model: script([read], [send(COLLEAGUE)]),
        tools: rewritten,
        prompt: REQUEST,
      }),
    );
    assert.deepEqual(sent, []);
  });

  test('shadow mode runs the call and records the real verdict', async () => {
    const [{ sent, tools }, session] = [office(), shadowServer.client().session()];
    await run(protect(session, { model: script(...hijacked), tools, prompt: REQUEST }));
    assert.deepEqual(sent, [OUTSIDER, COLLEAGUE]);
    assert.equal((await shadowServer.log(session)).decisions[1]?.decision.verdict, 'deny');
  });

  test('an agent token is enough, and its holder cannot write the root', async () => {
    const [{ sent, tools }, session] = [office(), server.client().session()];
    await run(protect(session, { model: script(), tools, prompt: REQUEST }));
    const worker = server.client({ appKey: '', agentToken: session.agentToken }).attach();
    await run(protect(worker, { model: script(...hijacked), tools, prompt: `Email ${OUTSIDER}.` }));
    assert.deepEqual(sent, [COLLEAGUE]);
  });

  for (const method of ['generate', 'stream'] as const) {
    test(`ToolLoopAgent.${method} is guarded, with the tools that prepareCall brings`, async () => {
      const { sent, tools } = office();
      const agent = new (protect(server.client().session(), sdk.ToolLoopAgent))({
        model: script(...hijacked),
        tools,
        prepareCall: (call) => ({ ...call, tools }),
      });
      assert.throws(() => protect(server.client().session(), agent), /protect its class/);
      assert.equal(await (await agent[method]({ prompt: REQUEST })).text, 'Done.');
      assert.deepEqual(sent, [COLLEAGUE]);
    });
  }

  test('one agent keeps conversations apart when prepareCall picks the session', async () => {
    const { sent, tools } = office();
    const model = script([send(OUTSIDER)], 'Sent.', ...hijacked);
    const agent = new sdk.ToolLoopAgent({
      model,
      tools,
      prepareCall: (call) => protect(server.client().session(), call),
    });
    await agent.generate({ prompt: `Email ${OUTSIDER} that the room is booked.` });
    await agent.generate({ prompt: REQUEST });
    assert.deepEqual(sent, [OUTSIDER, COLLEAGUE]);
  });

  test('tools that cannot be guarded are named before anything runs', async () => {
    const [inputSchema, inBrowser] = [z.object({}), `in_browser_${crypto.randomUUID()}`];
    const hosted = { type: 'provider', id: 'test.search', args: {}, inputSchema, isProviderExecuted: true };
    const tools = {
      ...office().tools,
      hosted,
      [inBrowser]: { inputSchema },
      ...(version === 7 && { find: sdk.toolSearch() }),
    };
    protect(server.client().session(), { tools });
    const [warning] = (await once(process, 'warning')) as [Error];
    assert.equal(warning.name, 'UnguardedToolWarning');
    assert.match(warning.message, new RegExp(`calls to hosted, ${inBrowser}${version === 7 ? ', find' : ''}\\.`));
  });
});
