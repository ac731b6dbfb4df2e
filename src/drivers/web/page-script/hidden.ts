// What a page holds but does not show: collapsed sections, and the other pages of a list.
import { clip, tidy } from '../../../tree/text.js';
import type { HiddenParts } from '../../../tree/view-state.js';
import { allElements, CONTROLS, isText } from './dom.js';
import { idOf } from './handles.js';
import { splitWordsAt } from './spacing.js';

const MAX_TEXT_LENGTH = 2_000_000;
const MAX_PAGER_TEXT_LENGTH = 200;
const NO_TEXT = 'script, style, template, noscript, head, head *, option';
const PAGER_NAME = /pag(?:er|inat|ing)|(?:load|show|fetch)[-_]?more|(?:next|prev)[-_]?page/i;
// These open a list of choices, and not a part of the view.
const OPENS_MENU = '[aria-haspopup]:not([aria-haspopup=false]), [role=combobox], [role^=menuitem], input';

/** Both with a space between its parts and without, as nothing shows which of them are blocks. */
function textOf(root: Element): string {
  const inside = [root, ...allElements(root)].filter((element) => !element.matches(NO_TEXT));
  return tidy(`${inside.map(ownTextOf).join(' ')} ${root.matches(NO_TEXT) ? '' : root.textContent}`);
}

function ownTextOf(element: Element): string {
  const isField =
    element instanceof HTMLTextAreaElement || element.matches('input:not([type=hidden], [type=password])');
  const texts = [...element.childNodes].filter(isText).map(({ data }) => data);
  return isField ? (element as HTMLInputElement).value : texts.join(' ');
}

const isHidden = (element: Element): boolean =>
  !element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || element.clientHeight === 0;

/** What a collapsed control shows when it is opened. */
function contentOf(control: Element): Element[] {
  if (control.localName === 'summary')
    return [...(control.parentElement?.children ?? [])].filter((part) => part !== control);
  const root = control.getRootNode() as Document | ShadowRoot;
  const ids = control.getAttribute('aria-controls')?.split(/\s+/) ?? [];
  if (ids.length > 0) return ids.flatMap((id) => root.getElementById(id) ?? []);
  const next = control.nextElementSibling ?? control.parentElement?.nextElementSibling;
  return [control.querySelector('[role=group]'), next].filter((part): part is Element => !!part && isHidden(part));
}

function sectionOf(control: HTMLElement): HiddenParts['sections'] {
  const isDetails = control.matches('details:not([open]) > summary');
  if ((!isDetails && control.ariaExpanded !== 'false') || !control.checkVisibility()) return [];
  const loose = isDetails ? ownTextOf(control.parentElement as Element) : '';
  const text = tidy([loose, ...contentOf(control).map(textOf)].join(' ')) || undefined;
  // The browser draws a `details` element's content itself, so an empty one is empty unless a script fills it.
  const isEmpty = isDetails && !control.parentElement?.ontoggle && contentOf(control).length === 0;
  if (!text && control.matches(OPENS_MENU)) return [];
  return [{ id: idOf(control), text: text ?? (isEmpty ? '' : undefined) }];
}

/** A wrapper with such a name may hold the whole list, and not only its pager. */
const isPagerPart = (element: Element): boolean =>
  PAGER_NAME.test(
    `${element.id} ${element.getAttribute('class') ?? ''} ${element.getAttribute('data-testid') ?? ''}`,
  ) &&
  tidy(element.textContent ?? '').length <= MAX_PAGER_TEXT_LENGTH &&
  !element.querySelector('table, [role=row]');

export function hiddenParts(): HiddenParts {
  const all = allElements();
  const hidden = all.filter((element) => !element.matches(NO_TEXT) && !element.checkVisibility());
  const pagers = all.filter((element) => element.matches('a[rel~=next], a[rel~=prev]') || isPagerPart(element));
  const controls = pagers.flatMap((pager) =>
    pager.matches(CONTROLS) ? [pager] : [...pager.querySelectorAll(CONTROLS)],
  );
  const inactive = (control: Element): boolean => !!control.closest('.disabled, .active, [aria-current]');
  return {
    sections: all.flatMap(sectionOf),
    text: clip([...hidden.map(ownTextOf), ...all.map(({ title }) => title)].join(' '), MAX_TEXT_LENGTH),
    splitText: clip(all.flatMap(splitWordsAt).join(' '), MAX_TEXT_LENGTH),
    pagerIds: controls.filter((control) => !inactive(control)).map((control) => idOf(control)),
  };
}
