import { title } from '../../../locator/describe.js';
import { ArgusError } from '../../../system/errors.js';
import type { UiElement } from '../../../tree/element.js';
import { categoryOf } from '../../../tree/roles.js';
import { type Held, readBack } from '../../read-back.js';
import type { DesktopSnapshot } from '../tree/snapshot.js';
import type { DesktopActionContext } from './context.js';
import { isSameElement } from './locate.js';
import { substitutionIn } from './substitution.js';

const READ_BACK_TIMEOUT_MS = 1000;

/** The field as it is now. A toolkit may rebuild one as it is edited, and then it has the same name and the focus. */
export function fieldIn({ elements }: DesktopSnapshot, field: UiElement): UiElement | undefined {
  const isRebuilt = ({ role, name, states }: UiElement): boolean =>
    role === field.role && name === field.name && states.has('focused');
  return elements.find((other) => isSameElement(other, field)) ?? elements.find(isRebuilt);
}

/** Waits for the text to arrive, and returns what the field then holds. */
export async function confirmTyping(
  context: DesktopActionContext,
  field: UiElement,
  text: string,
  expected: string,
): Promise<string | undefined> {
  const earlier = context.now;
  const isSecretIn = (snapshot: DesktopSnapshot): boolean =>
    [field, fieldIn(snapshot, field)].some((one) => one?.role === 'password field');
  const heldIn = (snapshot: DesktopSnapshot): Held | undefined => {
    const node = snapshot.nodes.get(field.id);
    if (isSecretIn(snapshot)) return { length: node?.length ?? node?.value?.length };
    const { value, valueCut } = fieldIn(snapshot, field) ?? {};
    return value === undefined ? undefined : { value, isCut: valueCut, wasSubmitted: text.endsWith('\n') };
  };
  const hasArrived = (snapshot: DesktopSnapshot): boolean => {
    const { value, length = text.length } = heldIn(snapshot) ?? {};
    return isSecretIn(snapshot)
      ? length >= [...text].length
      : value === expected || (field.role === 'cell' && value !== field.value);
  };
  const held = heldIn(await context.settle(hasArrived, READ_BACK_TIMEOUT_MS));
  if (isSecretIn(context.now)) {
    context.observer.secret(text);
    hideMisplaced(context, earlier, field, text);
  }
  const { note, isAsExpected } = readBack(field, text, expected, held);
  context.notes.push(note);
  if (context.now.quirks.substitutesText && held?.value && !held.isCut && !isAsExpected) {
    context.substitution = substitutionIn(expected, held.value);
    if (context.substitution) context.notes.push(`${context.substitution.what}, which is no bug of the app.`);
  }
  return held?.value;
}

/** A form may move the focus on by itself, as after a PIN's last digit. What went elsewhere is hidden from then on. */
function hideMisplaced(
  context: DesktopActionContext,
  earlier: DesktopSnapshot,
  field: UiElement,
  secret: string,
): void {
  const misplaced = context.now.elements.flatMap((other) => {
    if (categoryOf(other.role) !== 'edit' || !other.value || other.id === field.id) return [];
    const old = earlier.elements.find(({ id }) => id === other.id)?.value ?? '';
    const gained = other.value === old ? '' : other.value.replace(old, '');
    return gained && secret.includes(gained) ? [{ other, gained }] : [];
  });
  if (!misplaced[0]) return;
  for (const { other, gained } of misplaced) {
    context.observer.secret(gained);
    context.client.hideField(other.id);
  }
  throw new ArgusError(
    'interrupted',
    `The app moved the focus while the secret was typed, and part of it went into the ${title(misplaced[0].other)}, which now counts as a password field.`,
    'Observe, and go on if the form is meant to work so. Do not type it again blindly.',
  );
}
