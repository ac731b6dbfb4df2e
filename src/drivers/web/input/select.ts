import type { ActionOf } from '../../../actions/index.js';
import { describe, title } from '../../../locator/describe.js';
import { parseDescription } from '../../../locator/grammar.js';
import { type ResolveOptions, resolve } from '../../../locator/resolve.js';
import { ArgusError, hasCode } from '../../../system/errors.js';
import { descendants, isInside, isReachable, type UiElement } from '../../../tree/element.js';
import { caption } from '../../../tree/neighbours.js';
import { categoryOf } from '../../../tree/roles.js';
import { clip, escapeForPattern, normalize, quote } from '../../../tree/text.js';
import type { WebActionContext } from './context.js';
import { aimAt, locate, reach } from './locate.js';
import { press } from './pointer.js';
import { typeInto } from './typing.js';

const MAX_OPTIONS_NAMED = 30;
const OPEN_TIMEOUT_MS = 1000;
const MAX_WHEEL_TURNS = 150;
const MIN_VIRTUAL_OPTIONS = 5;
const WHEEL_DELAY_MS = 100;

/** As in "Europe/London +0100" and "Ada (owner)". */
const hasRemarkAfter = (option: string, value: string): boolean =>
  new RegExp(`^${escapeForPattern(normalize(value))} (?:\\(|[+-]\\d)`).test(normalize(option));

const isOption = ({ role }: UiElement): boolean => role === 'option' || role === 'menu item';

export const offersChoices = ({ role, states, children }: UiElement): boolean =>
  role === 'dropdown' ||
  (role === 'list' && children.some(isOption)) ||
  (['text field', 'button'].includes(role) && (states.has('collapsed') || states.has('expanded')));

// A button that opens something is as often a navigation menu.
const isDeclaredList = (element: UiElement): boolean => offersChoices(element) && element.role !== 'button';

const optionsFor = (list: UiElement): ResolveOptions => (offersChoices(list) ? { accept: offersChoices } : {});
const mayOpen = ({ role }: UiElement): boolean => ['clickable', 'button', 'text field'].includes(role);

/** A dropdown that does not declare itself, by its whole label or by the text that captions it. */
function implicitDropdown({ now }: WebActionContext, target: string): UiElement | undefined {
  if (resolve(now, target, { accept: offersChoices, guesses: 'mild' }).length > 0) return undefined;
  const labels = parseDescription(target).flatMap(({ label, kind, near, within, ordinal }) =>
    label && kind && !near && !within && !ordinal ? quote(label) : [],
  );
  const named = [target, ...labels].map((text) => resolve(now, text, { exactOnly: true })).find(({ length }) => length);
  const [element, ...others] = named ?? [];
  if (!element || others.length > 0) return undefined;
  if (mayOpen(element)) return element;
  const around = element.parent ? descendants(element.parent) : [];
  const next = around.slice(around.indexOf(element) + 1).find(({ role }) => categoryOf(role) !== 'container');
  // A help icon follows a label too.
  const isWide = !!next?.frame && next.frame.width > next.frame.height * 1.5;
  return next && mayOpen(next) && (isWide || /^\d+$/.test(next.name)) && caption(next, 'before') === element
    ? next
    : undefined;
}

export async function select(context: WebActionContext, { target: given, value }: ActionOf<'select'>): Promise<string> {
  const plain = implicitDropdown(context, given);
  const target = plain ? describe(context.now, plain) : given;
  const list = await locate(
    context,
    target,
    plain ? {} : { accept: offersChoices, likely: isDeclaredList, option: value },
  );
  if (plain) context.noteTarget(given, list);
  const description = describe(context.now, list);
  const isNative = !!(await context.ask(context.hostOf(list), 'optionsOf', list.id));
  const chosen = await (isNative
    ? chooseNative(context, list, target, value)
    : chooseCustom(context, list, target, value));
  const shown = (await context.settle()).elements.find(({ id }) => id === list.id)?.value;
  // A picker's search field is emptied once the choice is drawn beside it.
  const isCleared = list.role === 'text field' && shown === '';
  if (shown !== undefined && !isCleared && !normalize(shown).includes(normalize(chosen)))
    context.notes.push(`Read back: it now shows ${quote(clip(shown, 200))}.`);
  return `Chose ${quote(chosen)} in ${description}`;
}

async function chooseNative(
  context: WebActionContext,
  list: UiElement,
  target: string,
  value: string,
): Promise<string> {
  const { element, id, host, locator } = await reach(context, target, { ...optionsFor(list), typing: true });
  const options = (await context.ask(host, 'optionsOf', id)) ?? [];
  // What a person reads comes first: an option labelled "1" may have the value 2.
  const tests = [
    (option: (typeof options)[number]) => option.label === value,
    (option: (typeof options)[number]) => normalize(option.label) === normalize(value),
    (option: (typeof options)[number]) => option.value === value,
    // The last part of a path, as in "Pages | page | Can view page".
    (option: (typeof options)[number]) => normalize(option.label.split(/ [|›>/] /).at(-1) ?? '') === normalize(value),
    (option: (typeof options)[number]) => hasRemarkAfter(option.label, value),
  ];
  const [option, ...others] = tests.map((test) => options.filter(test)).find((found) => found.length > 0) ?? [];
  if (!option)
    throw noSuchOption(
      element,
      value,
      options.map(({ label }) => label),
    );
  // A list may repeat its commonest options at the top.
  if (others.some((other) => other.value !== option.value))
    throw new ArgusError(
      'ambiguous',
      `The ${title(element)} has ${others.length + 1} options ${quote(value)}.`,
      `Give the value of one: ${[option, ...others].map((other) => quote(other.value)).join(', ')}.`,
    );
  if (option.disabled)
    throw new ArgusError('not_actionable', `The option ${quote(option.label)} is disabled.`, 'Choose another.');
  await context.ask(host, 'choose', id, options.indexOf(option));
  context.methods.add('option set');
  context.observer.recorded?.({ verb: 'select', locator, value: option.label });
  context.done.push(`chose ${quote(option.label)}`);
  return option.label;
}

/** A list that the page draws itself is opened and clicked, as a person does. */
async function chooseCustom(
  context: WebActionContext,
  list: UiElement,
  target: string,
  value: string,
): Promise<string> {
  // Options without a role are known only by coming up, so an open list of them is closed first.
  const isReopened = list.states.has('expanded') && !context.now.elements.some(isOption);
  if (isReopened)
    await context
      .send('keystrokes', undefined, ({ keyboard }) => keyboard.press('Escape'))
      .then(() => context.settle());
  const isOpen = list.role === 'list' || (list.states.has('expanded') && !isReopened);
  const known = new Set(isOpen ? [] : context.now.elements.map(({ id }) => id));
  let checked: [WebActionContext['now'], boolean] | undefined;
  const hasOptions = (): boolean => {
    if (checked?.[0] !== context.now)
      checked = [context.now, context.now.elements.some((element) => isOption(element) && !known.has(element.id))];
    return checked[1];
  };
  const isOffered = (element: UiElement): boolean =>
    // Without roles, the options are whatever the click brought out.
    (isOption(element) ||
      (!isOpen && !hasOptions() && element.name !== '' && categoryOf(element.role) !== 'container')) &&
    !known.has(element.id) &&
    (list.role !== 'list' || context.now.elements.some((other) => other.id === list.id && isInside(element, other)));
  const offered = (): UiElement[] =>
    context.now.elements.filter((element) => isOffered(element) && isReachable(element));
  if (!isOpen) {
    await press(context, target, optionsFor(list));
    await context.settle();
    // A list may begin to fade in only some frames later. A field's may wait for text.
    const hasOpened = async (): Promise<true | undefined> =>
      offered().length > 1 || context.settle().then(() => undefined);
    if (list.role !== 'text field') await context.deadline.poll(OPEN_TIMEOUT_MS, WHEEL_DELAY_MS / 2, hasOpened);
  }
  if (
    list.role === 'text field' &&
    !list.states.has('read-only') &&
    !offered().some(({ name }) => normalize(name) === normalize(value))
  )
    await typeInto(context, { kind: 'type', target, text: value });
  try {
    const options = { accept: isOffered, exactOnly: true };
    const isDrawn = (): boolean => resolve(context.now, quote(value), options).length > 0;
    await wheelUntil(context, offered, isDrawn);

    const [explained, ...others] = isDrawn() ? [] : offered().filter(({ name }) => hasRemarkAfter(name, value));
    const label = quote(explained && others.length === 0 ? explained.name : value);
    const { name } = await locate(context, label, options);
    await press(context, label, options);
    return name;
  } catch (error) {
    if (!hasCode(error, 'no_match')) throw error;
    const names = offered().map(({ name }) => name);
    if (!isOpen) await context.send('keystrokes', 'closed it again', ({ keyboard }) => keyboard.press('Escape'));
    throw noSuchOption(list, value, names);
  }
}

/** A long list draws only the options in view. Some scroll by script, so it takes the wheel. */
async function wheelUntil(
  context: WebActionContext,
  offered: () => UiElement[],
  isDrawn: () => boolean,
): Promise<void> {
  const shown = (): string =>
    offered()
      .map(({ name }) => name)
      .join('\n');
  for (const way of [1, -1]) {
    for (let turn = 0, before = ''; turn < MAX_WHEEL_TURNS && !isDrawn() && shown() !== before; turn++) {
      const options = offered();
      const middle = options[options.length >> 1];
      if (options.length < MIN_VIRTUAL_OPTIONS || !middle?.frame) return;
      const aim = await aimAt(context, middle.id, context.hostOf(middle), false, ['stay']);
      if (aim.status !== 'ready') return;
      const distance = way * middle.frame.height * (options.length - 2);
      [before, context.hasSearched] = [shown(), true];
      await context.send('pointer move', undefined, ({ mouse }) => mouse.move(aim.at.x, aim.at.y));
      await context.send('scroll wheel', undefined, ({ mouse }) => mouse.wheel(0, distance));
      await context.settle();
      // The wheel's event is handled a frame or two after it is sent.
      if (shown() === before) await context.deadline.sleep(WHEEL_DELAY_MS).then(() => context.settle());
    }
  }
}

function noSuchOption(list: UiElement, value: string, names: string[]): ArgusError {
  const isSimilar = (name: string): number => Number(normalize(name).includes(normalize(value)));
  const listed = names
    .toSorted((a, b) => isSimilar(b) - isSimilar(a))
    .slice(0, MAX_OPTIONS_NAMED)
    .map((name) => quote(clip(name, 100)));
  const more = names.length > listed.length ? ` and ${names.length - listed.length} more` : '';
  return new ArgusError(
    'no_match',
    `The ${title(list)} has no option ${quote(value)}. It offers ${listed.join(', ') || 'none'}${more}.`,
    'Give one of its options whole.',
  );
}
