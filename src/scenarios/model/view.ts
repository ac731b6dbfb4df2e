import { PLACEHOLDER } from '../../secrets/redaction.js';
import { observationView, resizedForAgent } from '../../tools/views.js';
import type { ScenarioApp } from '../app.js';
import type { Question } from './model.js';

const MAX_TERMINAL_LINES = 60;

/** What a model is shown of the app. Its text is redacted, like any result. */
export async function viewFor(app: ScenarioApp, hasVision: boolean): Promise<Pick<Question, 'text' | 'image'>> {
  const { driver, runner } = app.session;
  const { text } = await app.perform('observe', { reach: 'look' }, async ({ deadline }) => {
    const snapshot = await runner.observe(deadline);
    if (driver.supports.elements) return observationView(snapshot);
    return { message: '', listing: snapshot.lines?.slice(-MAX_TERMINAL_LINES), data: {} };
  });
  // A terminal's screenshot adds nothing to its text. Elsewhere, one that shows a secret cannot be redacted.
  if (!hasVision || !driver.supports.elements || text.includes(PLACEHOLDER)) return { text };
  const { image } = await resizedForAgent(
    await app.runInternal('screenshot', { reach: 'look' }, (deadline) => driver.screenshot(deadline)),
  );
  return { text, image };
}
