import { z } from 'zod';
import { firstLine } from '../../drivers/web/failures.js';
import type { Host } from '../../drivers/web/snapshot.js';
import { line } from '../../outline/outline.js';
import { ArgusError } from '../../system/errors.js';
import { clip, plural, quote } from '../../tree/text.js';
import { occurrences, visibleLines } from '../../tree/visible-text.js';
import { cappedWaitMs, description, text } from '../arguments.js';
import { defineTool } from '../tool.js';
import { listView } from '../views.js';
import { advanced, inputTool, readTool } from './shapes.js';

const MAX_EVALUATED_LENGTH = 8000;

const inspectElement = defineTool({
  ...readTool,
  name: 'inspect_element',
  title: 'Inspect an element',
  description: "An element's box, markup, main styles, contrast, and whether its text is truncated.",
  input: z.object({ description }),
  async handler({ description }, { session, deadline }) {
    const [element, snapshot] = await session.driver.find(
      description,
      await session.runner.observe(deadline),
      deadline,
    );
    const details = await snapshot.tab.ask(
      (snapshot.hosts.get(element) as Host).frame,
      deadline,
      'inspect',
      element.id,
    );
    const listing = Object.entries(details ?? {}).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    return { message: line(snapshot, element), listing, data: { ...details } };
  },
});

const checkLayout = defineTool({
  ...readTool,
  name: 'check_layout',
  title: 'Check the layout',
  description: 'Finds possible overflow, clipped text, small or covered controls and broken images, at this size.',
  input: z.object({}),
  async handler(_, { session, deadline }) {
    const { tab } = session.driver.browsing;
    const problems = await tab.ask(tab.page.mainFrame(), deadline, 'layout');
    const heading =
      problems.length > 0
        ? `${plural(problems.length, 'possible problem')}. Look at a screenshot before you record a bug.`
        : 'No layout problems found.';
    const frames = tab.page.frames().length > 1 ? ["The page's frames were not checked."] : [];
    return listView(
      [heading, ...frames],
      problems.map(({ kind, element, detail }) => `${kind}: ${element} ${detail}`),
      'leads',
    );
  },
});

const checkPerformance = defineTool({
  ...readTool,
  ...advanced,
  name: 'check_performance',
  title: 'Load timings',
  description:
    "The browser's own timings and sizes for the load of this page. One load on this machine is no benchmark.",
  input: z.object({}),
  async handler(_, { session, deadline }) {
    const { tab } = session.driver.browsing;
    const timings = await tab.ask(tab.page.mainFrame(), deadline, 'timings');
    return {
      message: 'For the last load of this page:',
      listing: Object.entries(timings).map(([name, value]) => `${name}: ${value}`),
      data: timings,
    };
  },
});

const waitForText = defineTool({
  ...readTool,
  ...advanced,
  name: 'wait_for_text',
  title: 'Wait for text',
  description: 'Waits until whole words appear anywhere on the page.',
  input: z.object({ text: text(2000), timeout_s: z.number().min(0).max(3600).default(10) }),
  async handler({ text, timeout_s }, { session, deadline }) {
    const [start, timeoutMs] = [performance.now(), cappedWaitMs(timeout_s, deadline)];
    const isVisible = async (): Promise<true | undefined> =>
      occurrences(visibleLines(await session.runner.observe(deadline)), text) > 0 || undefined;
    const found = await deadline.poll(timeoutMs, 50, isVisible);
    const elapsed_ms = Math.round(performance.now() - start);
    if (found) return { message: `${quote(text)} appeared after ${elapsed_ms} ms.`, data: { elapsed_ms } };
    const cap = timeoutMs < timeout_s * 1000 ? ' (limited by the call timeout)' : '';
    throw new ArgusError(
      'timeout',
      `${quote(text)} did not appear within ${elapsed_ms} ms${cap}.`,
      'Observe to see what is visible.',
    );
  },
});

const evalJs = defineTool({
  ...inputTool,
  ...advanced,
  isSetup: true,
  name: 'eval_js',
  title: 'Run JavaScript',
  description:
    'Evaluates an expression or a function in the page, and returns its value as JSON. Only with --unsafe. Its changes do not count as user actions.',
  input: z.object({ code: text(100_000) }),
  secrets: ['code'],
  async handler({ code }, { session, deadline, step }) {
    const { tab, settings } = session.driver.browsing;
    if (!settings.unsafe)
      throw new ArgusError('permission_denied', 'eval_js is off.', 'The user can start the server with --unsafe.');
    const evaluate = async (): Promise<unknown> => {
      const handle = await tab.page.evaluateHandle(code);
      return handle
        .evaluate((value: unknown) => (typeof value === 'function' ? value() : value))
        .finally(() => handle.dispose().catch(() => {}));
    };
    const value = await deadline.wait(evaluate()).catch((error: unknown) => {
      if (error instanceof ArgusError) throw error;
      const message = `The script threw ${quote(clip(firstLine(error), 1000))}.`;
      throw new ArgusError('invalid_argument', message, 'Changes made before the error remain.');
    });
    step.summary = 'Ran a script.';
    const json = asJson(value);
    return {
      message: `It returned ${clip(json, MAX_EVALUATED_LENGTH)}${json.length > MAX_EVALUATED_LENGTH ? ` [${json.length} characters in all]` : ''}`,
      data: {},
    };
  },
});

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value, (_, item) => (typeof item === 'bigint' ? String(item) : item)) ?? 'undefined';
  } catch {
    return 'a circular value';
  }
}

export const inspectingTools = [inspectElement, checkLayout, checkPerformance, waitForText, evalJs];
