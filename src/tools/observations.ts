import { z } from 'zod';
import { CATEGORIES } from '../ledger/records.js';
import { choice } from '../system/lenient.js';
import { normalize, quote } from '../tree/text.js';
import { text } from './arguments.js';
import { screenshot, screenshotFor, screenshotNote } from './evidence.js';
import { defineTool, recordTool } from './tool.js';

const recordObservation = defineTool({
  ...recordTool,
  name: 'record_observation',
  title: 'Record an observation',
  description: 'Records a remark on looks, wording or ease of use that is not a defect.',
  input: z.object({
    title: text(300),
    evidence: text(10_000),
    category: choice(CATEGORIES).default('visual'),
    screenshot,
  }),
  async handler({ screenshot, ...given }, { session, workspace }) {
    if (
      session.run
        .all('observation')
        .some(({ title }) => normalize(title) === normalize(workspace.vault.redact(given.title)))
    ) {
      return { message: 'Not recorded again: an observation has the same title.', data: { duplicate: true } };
    }
    const taken = await screenshotFor(session, screenshot);
    const number = session.run.put('observation', {
      ...given,
      url: session.driver.url,
      screenshot: taken,
      timestamp: new Date().toISOString(),
    });
    return {
      message: [`Recorded observation ${number}: ${quote(given.title)}.`, ...screenshotNote(session, taken)].join('\n'),
      data: { number },
    };
  },
});

export const observationTools = [recordObservation];
