// What a page shows of its state in ways that need no language.
import { clip, tidy } from '../../../tree/text.js';
import type { PageSigns } from '../page-api.js';
import { isElement, parentOf, rectOf } from './dom.js';
import { animations } from './hooks.js';
import { takeDenied } from './permissions.js';

// Slower ones are decoration, such as a logo that turns.
const MAX_PERIOD_MS = 3000;
// Smaller ones that pulse are carets and status lights.
const MIN_PLACEHOLDER_WIDTH = 40;
const MIN_DOTS = 3;
const MAX_TEXT_LENGTH = 60;
const MAX_SIGNS = 10;
const MAX_SIGN_IN_PAGE_LENGTH = 400;
const PLACEHOLDER = 'an animated placeholder';
const MARKED =
  '[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow], [aria-valuetext]), animateTransform[repeatCount=indefinite]';
// An animated image cannot be told from a still one, except by its file's name.
const SPINNER_IMAGE = /(?:spin|load(?:ing|er)|throbber|wait)[^/]*\.(?:gif|svg|a?png|webp)(?:$|\?)/i;

const shows = (element: Element): boolean =>
  element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && rectOf(element).width > 0;

function signOf({ effect, playState }: Animation): [Element, string] | undefined {
  if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !isElement(effect.target)) return undefined;
  const { target, pseudoElement } = effect;
  const { iterations, duration } = effect.getComputedTiming();
  if (iterations !== Infinity || Number(duration) > MAX_PERIOD_MS) return undefined;
  const frames = JSON.stringify(effect.getKeyframes());
  if (/rotate|strokeDash|"content"/.test(frames)) return [target, 'a spinner'];
  if (!pseudoElement && target.textContent?.trim()) return undefined;
  if (rectOf(target).width >= MIN_PLACEHOLDER_WIDTH && !target.textContent?.trim()) return [target, PLACEHOLDER];
  const dots = [...(target.parentElement?.children ?? [])].filter((dot) => dot.getAnimations().length > 0);
  return dots.length >= MIN_DOTS ? [target, 'a spinner'] : undefined;
}

function textBeside(element: Element): string {
  const texts = [element, parentOf(element)].map((one) => tidy(one?.textContent ?? ''));
  return texts.find((text) => text && text.length <= MAX_TEXT_LENGTH) ?? '';
}

function busySigns(): PageSigns['busy'] {
  const marked = [...document.querySelectorAll(MARKED)].map((element): [Element, string] =>
    element.localName === 'animateTransform'
      ? [element.closest('svg') ?? element, 'a spinner']
      : [element, element.ariaBusy === 'true' ? 'a busy region' : 'a progress bar'],
  );
  const images = [...document.images].filter(({ src }) => SPINNER_IMAGE.test(clip(src, 500)));
  const all = [
    ...marked,
    ...images.map((image): [Element, string] => [image, 'a spinner']),
    ...animations().map(signOf),
  ];
  return all
    .filter((found): found is [Element, string] => !!found && shows(found[0]))
    .slice(0, MAX_SIGNS)
    .map(([element, sign]) => ({ sign, text: textBeside(element), mayBeStatic: sign === PLACEHOLDER }));
}

/** A nearly empty page whose one field takes an account's name. */
function asksToSignIn(text: string): boolean {
  if (text.length > MAX_SIGN_IN_PAGE_LENGTH * 10 || tidy(text).length > MAX_SIGN_IN_PAGE_LENGTH) return false;
  const fields = [...document.querySelectorAll('input:not([type=checkbox], [type=submit]), textarea')].filter(shows);
  return fields.length === 1 && !!fields[0]?.matches('[type=email], [autocomplete~=username], [autocomplete~=email]');
}

export const signsOf = (text: string): Omit<PageSigns, 'messages'> => ({
  busy: busySigns(),
  asksToSignIn: asksToSignIn(text),
  language: document.documentElement?.lang ?? '',
  denied: takeDenied(),
});
