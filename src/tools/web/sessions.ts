import { z } from 'zod';
import { PERMISSION_FIELDS } from '../../actions/shared/permissions.js';
import { WebDriver } from '../../drivers/web/driver.js';
import type { Session } from '../../session/session.js';
import { choice } from '../../system/lenient.js';
import { brief, paging } from '../arguments.js';
import { withGoals } from '../goals.js';
import { startSession } from '../sessions.js';
import { defineTool, startTool } from '../tool.js';
import { observationView } from '../views.js';
import { readTool, side, url } from './shapes.js';

const start = defineTool({
  ...startTool,
  name: 'start_session',
  title: 'Start testing a web app',
  description: 'Opens a URL in a fresh browser context and returns its outline. An open session is ended first.',
  profiles: ['web'],
  input: z.object({
    url,
    headless: z.boolean().default(true),
    viewport_width: side.default(1280),
    viewport_height: side.default(720),
    include_observation: z.boolean().default(true),
    review_mode: choice(['exploratory', 'visual', 'regression']).default('exploratory'),
    permissions: z.array(z.enum(['clipboard', 'geolocation', 'notifications'])).optional(),
    geolocation: PERMISSION_FIELDS.geolocation,
    ...brief,
  }),
  async handler(
    {
      url,
      headless,
      viewport_width: width,
      viewport_height: height,
      include_observation,
      permissions,
      geolocation,
      ...about
    },
    { workspace, deadline },
  ) {
    const opening = WebDriver.open(
      workspace.drivers.browsers,
      { url, headless, width, height, permissions, geolocation },
      deadline,
    );
    const { notes, data, view } = await startSession(workspace, opening, about, deadline);
    const driver = await opening;
    const message = [
      `Session started, at ${width}×${height}.`,
      ...workspace.drivers.browsers.takeNotes(),
      ...driver.loadProblems(),
      ...notes,
    ].join('\n');
    const shown = include_observation ? view : withGoals({ message, data: {} }, workspace.session as Session);
    return { ...shown, message, data: { url: driver.url, ...data, ...shown?.data } };
  },
});

const observe = defineTool({
  ...readTool,
  name: 'observe',
  title: 'Observe the page',
  description:
    'An outline of all that shows on the page and in its frames. Any line works as a description. Actions report their own changes.',
  input: z.object(paging),
  handler: async (page, { session, deadline }) => {
    const snapshot = await session.driver.withPaintedText(await session.runner.observe(deadline), deadline);
    return withGoals(observationView(snapshot, page), session);
  },
});

export const webSessionTools = [start, observe];
