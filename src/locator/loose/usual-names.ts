// What people call some common controls, whatever a page calls them.
import { descendants, isReachable, type UiElement, windowOf } from '../../tree/element.js';
import { gap, onSameLine } from '../../tree/geometry.js';
import { mentionsSearch } from '../fields.js';
import { isSubmitLabel } from '../harmless.js';
import { frameOf, isInHeaderRow } from './places.js';
import { hasLabel, isCheckable, isField, isIcon } from './traits.js';

const PAGE_SIZE = /^(?:10|15|20|25|30|50|100|200|250|500)(?: ?\/ ?page| per page| rows| items)?$/i;
const SORT_ORDER = /^sort\b|\b(?:a-z|z-a|ascending|descending|(?:newest|oldest) first)\b/i;

const MAX_CROSS_GAP = 12;
const OPERATOR = /^(?:[=!<>]=?|is(?: not)?|equals|contains|like)$/i;

const isAvatarMenu = (one: UiElement): boolean =>
  one.role === 'button' && one.states.has('collapsed') && /^\p{Lu}{2}$/u.test(one.name) && isRound(one);
const isRound = ({ frame }: UiElement): boolean => !!frame && frame.width === frame.height;
const isList = ({ role, states }: UiElement): boolean => role === 'dropdown' || states.has('collapsed');
const textOf = ({ name, value }: UiElement): string => value || name;

const codeOf = ({ markup }: UiElement): string => markup?.words ?? '';
const isBesidePassword = ({ parent }: UiElement): boolean =>
  !!parent?.children.some(({ role }) => role === 'password field');
const isThemeSwitch = (one: UiElement): boolean =>
  isIcon(one) &&
  (hasLabel(one)
    ? /^(?:toggle|switch)\b.*\b(?:theme|dark|light)\b/i.test(one.name)
    : /(?:night|dark|theme)\w*[_-](?:toggle|switch)/i.test(codeOf(one)));

/** The first of a form's two password fields, where the second repeats it. */
function isPasswordToConfirm(one: UiElement): boolean {
  if (one.role !== 'password field' || !/^password\W*$/i.test(one.name)) return false;
  const [first, second, third] = descendants(windowOf(one)).filter(({ role }) => role === 'password field');
  return first === one && !third && /confirm|again|repeat|retype/i.test(second?.name ?? '');
}

function isCrossOfSearch(one: UiElement): boolean {
  const isAround = (field: UiElement): boolean =>
    isField(field) &&
    mentionsSearch(field) &&
    onSameLine(frameOf(field), frameOf(one)) &&
    gap(frameOf(field), frameOf(one)) <= MAX_CROSS_GAP;
  return (
    isIcon(one) && /^(?:x|clear|close|[×✕])(?: circle)?$/i.test(one.name) && descendants(windowOf(one)).some(isAround)
  );
}

function isOnlySubmit(one: UiElement): boolean {
  const submits = ({ role, name }: UiElement): boolean =>
    role === 'button' && isSubmitLabel(name) && !/^search/i.test(name);
  const isRival = (other: UiElement): boolean => other !== one && isReachable(other) && submits(other);
  return !!one.markup?.submission && submits(one) && !descendants(windowOf(one)).some(isRival);
}

const USUAL_NAMES: [names: string[], test: (element: UiElement) => boolean][] = [
  [
    ['select all', 'header checkbox'],
    (one) =>
      one.role === 'checkbox'
        ? isInHeaderRow(one) || (!hasLabel(one) && /(?:^|[^a-z]|select|check)all/i.test(codeOf(one)))
        : isIcon(one) && isInHeaderRow(one) && /check-?(?:box|square)/i.test(codeOf(one)),
  ],
  [
    ['page size', 'rows per page', 'items per page', 'results per page', 'entries per page'],
    (one) => one.role === 'dropdown' && PAGE_SIZE.test(textOf(one)) && /limit|page|rows|^[^a-z]*$/i.test(one.name),
  ],
  [['sort', 'sort order', 'sort by'], (one) => isList(one) && SORT_ORDER.test(textOf(one))],
  [
    ['sort direction', 'sort order'],
    (one) => one.role === 'dropdown' && /^(?:a|de)sc(?:ending)?$/i.test(one.value ?? ''),
  ],
  [['operator', 'filter operator'], (one) => one.role === 'dropdown' && OPERATOR.test(one.value ?? '')],
  [['avatar', 'user avatar', 'user menu'], isAvatarMenu],
  [['language'], (one) => isList(one) && /^English\b/.test(textOf(one))],
  [
    ['remember me'],
    (one) => isCheckable(one) && /permanent log ?in|(?:keep me|stay) (?:logged|signed) in/i.test(one.name),
  ],
  [['menu', 'actions menu'], (one) => isIcon(one) && !hasLabel(one) && one.aliases.includes('⋮')],
  [['search'], (one) => !!one.isSearch],
  [
    ['close', 'dismiss'],
    (one) =>
      isIcon(one) &&
      /^(?:dismiss|(?:close|dismiss) (?:this )?(?:alert|banner|message|notice|notification|toast))$/i.test(one.name),
  ],
  [['clear search'], isCrossOfSearch],
  [['logo'], (one) => isIcon(one) && !!one.href && /\blogo\b/i.test(codeOf(one))],
  [
    ['user menu'],
    (one) => one.role === 'button' && one.states.has('collapsed') && /icon-(?:user|account)\b|avatar/.test(codeOf(one)),
  ],
  [['submit'], isOnlySubmit],
  [['new password'], isPasswordToConfirm],
  [['dark mode', 'theme'], isThemeSwitch],
  [['show password'], (one) => isIcon(one) && /visib|eye/i.test(codeOf(one)) && isBesidePassword(one)],
  [
    ['collapse sidebar', 'expand sidebar', 'toggle sidebar'],
    (one) => isIcon(one) && /^toggle (?:side ?bar|navigation|menu)$/i.test(one.name),
  ],
];

export const usualNamesOf = (element: UiElement): string[] =>
  USUAL_NAMES.flatMap(([names, test]) => (test(element) ? names : []));
