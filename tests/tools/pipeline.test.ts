import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { readSettings } from '../../src/cli/settings.js';
import { Workspace } from '../../src/session/workspace.js';
import { Pipeline } from '../../src/tools/pipeline.js';
import { defineTool } from '../../src/tools/tool.js';

const lasting = (seconds) =>
  defineTool({
    ...{ name: 'wait', title: '', description: '', profiles: ['web'], effect: 'read', world: 'closed' },
    ...{ needs: 'nothing', reach: 'record', restarts: true, input: z.object({}) },
    handler: (_, { deadline }) =>
      deadline.wait(new Promise((done) => setTimeout(() => done({ message: 'Done', data: {} }), seconds * 1000))),
  });

test('time in the queue counts, so that a reply comes before a client gives up', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const settings = readSettings(() => undefined, {});
  const pipeline = new Pipeline(new Workspace(settings), settings);
  const timed = (seconds) =>
    pipeline.call(lasting(seconds), {}).then(({ isError }) => [isError, performance.now() / 1000]);
  const replies = Promise.all([timed(24), timed(45)]);
  await vi.advanceTimersByTimeAsync(100_000);
  expect(await replies).toEqual([
    [false, 24],
    [true, 50],
  ]);
});
