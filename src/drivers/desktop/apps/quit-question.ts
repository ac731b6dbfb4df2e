// Reads a dialog that stands between an app and its exit. Only English is understood.
import { controlsOf, isMessage } from '../../../tree/dialogs.js';
import { descendants, type UiElement } from '../../../tree/element.js';
import { isControl } from '../../../tree/roles.js';
import { normalize } from '../../../tree/text.js';

const DISCARD = /^(?:(?:don't|do not) save|discard(?: all| changes)?|(?:close|quit|exit) without saving)$/;
const CONFIRM = /^(?:quit|exit|close|yes|ok)(?: anyway| tabs| all)?$/;
const ABOUT_QUITTING = /\b(?:quit|exit|clos(?:e|ing))\b/;
const ABOUT_DATA = /sav(?:e|ing)|los[te]|change|modif|discard|delet|remov|eras|abort|progress|running/;
const ASKS_TO_SAVE = /\bsave\b[^?]*\?/;

/** A `question` has only buttons, and a `form` has other controls too. */
export function kindOf(dialog: UiElement): 'message' | 'question' | 'form' {
  if (isMessage(dialog)) return 'message';
  return controlsOf(dialog).some(({ role }) => role !== 'button') ? 'form' : 'question';
}

export interface Answer {
  /** The button that lets the app quit without saving, if one clearly does. */
  button?: UiElement;
  /** False only if the dialog clearly asks for nothing but a confirmation. */
  losesData: boolean;
}

export function answerTo(dialog: UiElement): Answer {
  const wording = (element: UiElement): string => normalize(element.name).replaceAll('’', "'");
  const text = [dialog, ...descendants(dialog)].map(wording).join(' ');
  const named = (pattern: RegExp): UiElement | undefined =>
    controlsOf(dialog).find((one) => one.role === 'button' && pattern.test(wording(one)));
  if (ABOUT_DATA.test(text)) {
    const isYesOrNo = ASKS_TO_SAVE.test(text) && !/\bwithout\b/.test(text);
    return { button: named(DISCARD) ?? (isYesOrNo ? named(/^no$/) : undefined), losesData: true };
  }
  // A Close button does not make a dialog one about quitting.
  const words = [dialog, ...descendants(dialog)].filter(({ role }) => !isControl(role)).map(wording);
  const button = ABOUT_QUITTING.test(words.join(' ')) ? named(CONFIRM) : undefined;
  return { button, losesData: !button };
}
