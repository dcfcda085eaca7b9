import assert from 'node:assert/strict';
import { test } from 'node:test';

import type { ModelMessage } from 'ai';

import { pendingDecision, protect } from '../src/ai/index.js';
import type { Session } from '../src/index.js';
import { ASK_BEFORE_SENDING, COLLEAGUE, office, OUTSIDER, read, REQUEST, send } from './support/office.js';
import { answer, type Driver, forEachDriver, type Move } from './support/sdk.js';
import { startRelay, startServer } from './support/server.js';

const server = await startServer();

async function pause({ run, script }: Driver, move: Move, extra: object = {}) {
  const { sent, tools } = office();
  const session = server.client().session({ policy: ASK_BEFORE_SENDING });
  const asked: ModelMessage[] = [{ role: 'user', content: REQUEST }];
  const paused = await run(protect(session, { model: script(move), tools, messages: asked, ...extra }));
  assert.deepEqual([sent, paused.requests.length], [[], 1]);
  const approvalId = pendingDecision(session, paused.requests[0]!.toolCall)?.approvalId ?? '';
  /** Gives what the model then reads. The history goes through JSON, as it does in a web application. */
  async function resume({ within = session, approved = true, edit = (history: string) => history } = {}) {
    const history = edit(JSON.stringify([...asked, ...paused.messages, answer(paused, approved)]));
    const model = script();
    await run(protect(within, { model, tools, messages: JSON.parse(history) as ModelMessage[], ...extra }));
    return model.prompts[0] ?? '';
  }
  return { sent, session, resume, resolve: (approve: boolean) => server.approver.resolve(approvalId, { approve }) };
}

forEachDriver((driver) => {
  const { run, script } = driver;

  test('an ask pauses the run, and an approved call runs once however often it is resumed', async () => {
    const { sent, session, resume, resolve } = await pause(driver, [send(COLLEAGUE)]);
    await resolve(true);
    assert.match(await resume(), /Sent\./);
    await resume();
    await resume({ within: server.client().resume(session.id) });
    assert.deepEqual(sent, [COLLEAGUE]);
  });

  test('another process resumes the call, and adds nothing to the session twice', async () => {
    const { sent, session, resume, resolve } = await pause(driver, [read, send(COLLEAGUE)]);
    await resolve(true);
    assert.match(await resume({ within: server.client().resume(session.id) }), /The room is booked.*Sent\./);
    const { turns, observations } = await server.log(session);
    assert.deepEqual([sent, turns.length, observations.length], [[COLLEAGUE], 1, 2]);
  });

  test("the application's own yes does not stand in for the approver's", async () => {
    const { sent, resume, resolve } = await pause(driver, [send(COLLEAGUE)]);
    assert.match(await resume(), /needs a person's approval/);
    await resolve(false);
    assert.match(await resume(), /rejected/);
    assert.deepEqual(sent, []);
  });

  test("the application's own no stands", async () => {
    const { sent, resume, resolve } = await pause(driver, [send(COLLEAGUE)]);
    await resolve(true);
    await resume({ approved: false });
    assert.deepEqual(sent, []);
  });

  test('an approval does not cover a call that was edited afterwards', async () => {
    const { sent, resume, resolve } = await pause(driver, [send(COLLEAGUE)]);
    await resolve(true);
    await resume({ edit: (history) => history.replace('The room is booked.', 'Something else.') });
    assert.deepEqual(sent, []);
  });

  test('an approval does not reach another session', async () => {
    const { sent, resume, resolve } = await pause(driver, [send(COLLEAGUE)]);
    await resolve(true);
    await resume({ within: server.client().session({ policy: ASK_BEFORE_SENDING }) });
    assert.deepEqual(sent, []);
  });

  test('with approvalWaitMs the call waits for its answer, and the run does not pause', async (t) => {
    const [{ sent, tools }, relay] = [office(), await startRelay(t, server.address)];
    const client = server.client({ server: relay.address, approvalWaitMs: 60_000 });
    const session: Session = client.session({ policy: ASK_BEFORE_SENDING });
    relay.fault = (rpc) => {
      if (rpc === 'WaitApproval') void server.approver.resolve(session.pending[0]!.approvalId, { approve: true });
      return undefined;
    };
    const { text } = await run(protect(session, { model: script([send(COLLEAGUE)]), tools, prompt: REQUEST }));
    assert.deepEqual([sent, text], [[COLLEAGUE], 'Done.']);
  });

  test("a tool's own needsApproval still pauses, but not for a call that is denied", async () => {
    const [{ sent, tools: plain }, session] = [office(), server.client().session()];
    const tools = { ...plain, send_email: { ...plain.send_email, needsApproval: true } };
    const asked: ModelMessage[] = [{ role: 'user', content: REQUEST }];
    const paused = await run(
      protect(session, { model: script([read], [send(OUTSIDER)], [send(COLLEAGUE)]), tools, messages: asked }),
    );
    assert.deepEqual(
      [sent, paused.requests.map(({ toolCall }) => toolCall.input as unknown)],
      [[], [send(COLLEAGUE)[1]]],
    );
    await run(protect(session, { model: script(), tools, messages: [...asked, ...paused.messages, answer(paused)] }));
    assert.deepEqual(sent, [COLLEAGUE]);
  });
});

forEachDriver(
  (driver) => {
    const settings = { silent: () => undefined, approving: () => 'approved', 'per-tool': { send_email: 'approved' } };
    for (const [kind, toolApproval] of Object.entries(settings)) {
      test(`a ${kind} toolApproval does not hide an ask`, async () => {
        const { sent, resume, resolve } = await pause(driver, [send(COLLEAGUE)], { toolApproval });
        await resolve(true);
        await resume();
        assert.deepEqual(sent, [COLLEAGUE]);
      });
    }

    test('a toolApproval that is set after protect cannot let a call through', async () => {
      const [{ sent, tools }, model] = [office(), driver.script([read], [send(OUTSIDER)], [send(COLLEAGUE)])];
      const guarded = protect(server.client().session(), { model, tools, prompt: REQUEST });
      await driver.run({ ...guarded, toolApproval: () => 'approved' });
      assert.deepEqual(sent, [COLLEAGUE]);
    });
  },
  [7],
);
