import { join } from 'node:path';
import { z } from 'zod';
import { addressOf } from '../../drivers/web/access.js';
import { Browsing } from '../../drivers/web/browser/browsing.js';
import { subjectAt, WebDriver } from '../../drivers/web/driver.js';
import { open } from '../../drivers/web/input/navigation.js';
import { makePrivateFolder } from '../../system/files.js';
import { choice } from '../../system/lenient.js';
import { brief, paging } from '../arguments.js';
import { takeOver } from '../sessions.js';
import { defineTool } from '../tool.js';
import { observationView } from '../views.js';
import { looking, side, url } from './shapes.js';

const start = defineTool({
  name: 'start_session',
  title: 'Start testing a web app',
  description: 'Opens a URL in a fresh browser context and returns its outline. An open session is ended first.',
  profiles: ['web'],
  effect: 'destructive',
  world: 'open',
  needs: 'nothing',
  reach: 'start',
  input: z.object({
    url,
    headless: z.boolean().default(true),
    viewport_width: side.default(1280),
    viewport_height: side.default(720),
    include_observation: z.boolean().default(true),
    review_mode: choice(['exploratory', 'visual', 'regression']).default('exploratory'),
    ...brief,
  }),
  async handler(
    { url, headless, viewport_width: width, viewport_height: height, include_observation, ...about },
    { workspace, deadline },
  ) {
    const { browsers } = workspace;
    const address = addressOf(url, undefined, browsers.settings);
    const browsing = new Browsing(browsers, headless, { viewport: { width, height } });
    const surface = new WebDriver(browsing);
    try {
      await open(browsing, address, deadline);
      const view = observationView(await surface.observe(deadline));
      const session = await workspace.createSession(surface, about, subjectAt(address));
      browsing.downloadFolder = () => join(makePrivateFolder(join(session.run.folder, 'downloads')), session.run.id);
      const { data: more, told } = await takeOver(workspace, session, deadline);
      const message = [`Session started, at ${width}×${height}.`, ...surface.arrival(), ...told].join('\n');
      const data = { url: surface.subject.url, ...more };
      return include_observation ? { ...view, message, data: { ...data, ...view.data } } : { message, data };
    } catch (error) {
      // The session that was open, if any, goes on.
      if (workspace.session?.surface !== surface) await surface.close();
      if (workspace.session?.surface.kind !== 'web') await browsers.close();
      throw error;
    }
  },
});

const observe = defineTool({
  ...looking,
  name: 'observe',
  title: 'Observe the page',
  description:
    'An outline of all that shows on the page and in its frames. Any line works as a description. Actions report their own changes.',
  input: z.object(paging),
  handler: async (page, { session, deadline }) => observationView(await session.surface.observe(deadline), page),
});

export const webSessionTools = [start, observe];
