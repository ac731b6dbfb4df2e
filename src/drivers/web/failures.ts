import { ArgusError, messageOf } from '../../system/errors.js';

/** Playwright's message without the name of its own method and its call log. */
export const firstLine = (error: unknown): string =>
  (messageOf(error).split('\n')[0] ?? '').replace(/^(?:\w*Error: )?\w+\.\w+: /, '');

/** The frame moved on to another document, or went away, while it was being asked. */
export const isContextLost = (error: unknown): boolean =>
  !(error instanceof ArgusError) &&
  /context was destroyed|frame (?:was|got) detached|Cannot find context|because of a navigation|has been closed/i.test(
    messageOf(error),
  );

/** For calls in which Playwright or the browser judges the agent's arguments. */
export function rejectedAs(next: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ArgusError
      ? error
      : new ArgusError('invalid_argument', `The browser refused it: ${firstLine(error)}`, next);
  };
}
