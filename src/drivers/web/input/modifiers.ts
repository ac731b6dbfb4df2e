import type { Page } from 'playwright-core';
import { type Modifier, playwrightModifiers } from '../../../actions/shared/chords.js';

export async function holding(
  { keyboard }: Page,
  modifiers: Modifier[] | undefined,
  input: () => Promise<void>,
): Promise<void> {
  const keys = playwrightModifiers(modifiers);
  try {
    for (const key of keys) await keyboard.down(key);
    await input();
  } finally {
    // The click may have closed the tab.
    for (const key of keys) await keyboard.up(key).catch(() => {});
  }
}
