import { z } from 'zod';
import { ArgusError } from '../system/errors.js';
import { plural, quote } from '../tree/text.js';
import { defineTool } from './tool.js';
import { listView } from './views.js';

const getErrors = defineTool({
  name: 'get_errors',
  title: 'Logged errors',
  description: 'Exceptions, logged errors and failed requests since the last call, grouped by cause. Not always bugs.',
  profiles: ['web', 'screen'],
  // It empties the list.
  effect: 'destructive',
  world: 'open',
  needs: 'session',
  reach: 'record',
  input: z.object({}),
  async handler(_, { session: { driver }, deadline }) {
    await driver.refreshLogs?.(deadline);
    const logs = driver.logs?.();
    if (!logs)
      throw new ArgusError('unsupported', `There is no log of ${driver.supports.noun}.`, 'Start another session.');
    const lines = logs.errors.map(
      ({ kind, text, source, count }) =>
        `${kind}${count > 1 ? ` ×${count}` : ''}: ${quote(text)}${source && ` at ${quote(source)}`}`,
    );
    const found = `${plural(lines.length, 'error')}. Record one as a bug only if a user would notice its effect.`;
    const heading = [lines.length > 0 ? found : !logs.gap && 'No errors.', logs.gap, ...(driver.logNotes?.() ?? [])];
    const view = listView(heading.filter(Boolean) as string[], lines, 'leads', 'Call again for the rest.');
    driver.dismissErrors?.(view.listing?.length ?? 0);
    return view;
  },
});

export const errorTools = [getErrors];
