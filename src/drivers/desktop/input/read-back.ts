import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { natureOf } from '../../../tree/roles.js';
import { clip, quote } from '../../../tree/text.js';
import type { ScreenSnapshot } from '../tree/snapshot.js';
import type { ActionContext } from './context.js';
import { isSameElement } from './locate.js';

const READ_BACK_TIMEOUT_MS = 1000;
const MAX_ECHO_LENGTH = 200;

/** The field as it is now. A toolkit may rebuild one as it is edited, and then it has the same name and the focus. */
export function fieldIn({ elements }: ScreenSnapshot, field: UiElement): UiElement | undefined {
  const isRebuilt = ({ role, name, states }: UiElement): boolean =>
    role === field.role && name === field.name && states.has('focused');
  return elements.find((other) => isSameElement(other, field)) ?? elements.find(isRebuilt);
}

/** Waits for the text to land, and says so if something else did. It never types again. */
export async function readBack(
  context: ActionContext,
  field: UiElement,
  expected: string | undefined,
  text: string,
): Promise<string | undefined> {
  const { notes, now: earlier } = context;
  const current = (snapshot: ScreenSnapshot): UiElement | undefined => fieldIn(snapshot, field);
  const lengthIn = ({ nodes }: ScreenSnapshot): number | undefined =>
    nodes.get(field.id)?.length ?? nodes.get(field.id)?.value?.length;
  const hasLanded = (snapshot: ScreenSnapshot): boolean => {
    if (expected === undefined) return (lengthIn(snapshot) ?? text.length) >= [...text].length;
    const value = current(snapshot)?.value;
    return value === expected || (field.role === 'cell' && value !== field.value);
  };
  const after = await context.settle(hasLanded, READ_BACK_TIMEOUT_MS);
  const { value: held, valueCut } = current(after) ?? {};
  if (expected === undefined) {
    await hideStrays(context, earlier, field, text);
    notes.push(
      `A secure field is not read back${hasLanded(after) ? '' : ', but it holds fewer characters than were typed'}.`,
    );
  } else if (held === undefined || valueCut) {
    notes.push(`The field ${valueCut ? 'is too long' : 'is gone'}, so the text could not be read back.`);
  } else if (held === expected) {
    notes.push('Read back: it holds exactly that.');
  } else if (held === '' && text.endsWith('\n')) {
    notes.push('Read back: it is empty. The app may have sent the text on return.');
  } else if (held === field.value && field.role !== 'cell') {
    throw new ArgusError(
      'not_actionable',
      `The ${title(field)} did not take the text: it still holds ${quote(clip(held, MAX_ECHO_LENGTH))}.`,
      'See whether the app rejects such text on purpose.',
    );
  } else {
    notes.push(
      `Read back: it holds ${quote(clip(held, MAX_ECHO_LENGTH))}, which is not what was typed. The app may have formatted, completed or limited it.`,
    );
  }
  return held;
}

/** A form may move the focus on by itself, as after a PIN's last digit. What strayed is hidden from then on. */
async function hideStrays(
  context: ActionContext,
  earlier: ScreenSnapshot,
  field: UiElement,
  secret: string,
): Promise<void> {
  const strays = context.now.elements.flatMap((other) => {
    if (natureOf(other.role) !== 'edit' || !other.value || other.id === field.id) return [];
    const old = earlier.elements.find(({ id }) => id === other.id)?.value ?? '';
    const gained = other.value === old ? '' : other.value.replace(old, '');
    return gained && secret.includes(gained) ? [{ other, gained }] : [];
  });
  if (!strays[0]) return;
  for (const { other, gained } of strays) {
    context.observer.secret(gained);
    context.target.holdingSecrets.add(other.id);
  }
  throw new ArgusError(
    'interrupted',
    `The app moved the focus while the secret was typed, and part of it went into the ${title(strays[0].other)}, which now counts as a password field.`,
    'Observe, and go on if the form is meant to work so. Do not type it again blindly.',
  );
}
