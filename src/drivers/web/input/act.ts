import type { ActionOf } from '../../../actions/index.js';
import { clickVerb } from '../../../actions/shared/fields.js';
import { title } from '../../../locator/describe.js';
import { focusedIn } from '../../../tree/element.js';
import { formatPoint, type Point } from '../../../tree/geometry.js';
import { plural } from '../../../tree/text.js';
import type { KeyedSecret } from '../../keyed-secret.js';
import type { WebActionContext } from './context.js';
import { emulateDevice, emulateMedia, resize } from './emulation.js';
import { drop, upload } from './files.js';
import { fillForm } from './form.js';
import { back, closeTab, switchTab } from './navigation.js';
import { click, drag, dragOnto, hover, inViewport, scroll } from './pointer.js';
import { select } from './select.js';
import { keys, pressKey, typeInto } from './typing.js';

export const PAGE_ACTIONS = [
  ...['click', 'type', 'paste', 'select', 'hover', 'keys', 'scroll', 'drag_onto', 'upload', 'drop', 'form'],
  ...['back', 'resize', 'device', 'media', 'switch_tab', 'close_tab', 'click_at', 'type_at', 'hover_at', 'drag'],
] as const;
export type PageAction = ActionOf<(typeof PAGE_ACTIONS)[number]>;

/** Carries out one action on a page that answers, and waits for it to settle. Returns what was done, in words. */
export async function act(context: WebActionContext, action: PageAction, keyed: KeyedSecret): Promise<string> {
  switch (action.kind) {
    case 'click':
      return click(context, action);
    case 'type':
    case 'paste':
      return typeInto(context, action);
    case 'select':
      return select(context, action);
    case 'hover':
      return hover(context, action);
    case 'keys':
      return pressKey(context, action, keyed);
    case 'scroll':
      return scroll(context, action);
    case 'drag_onto':
      return dragOnto(context, action);
    case 'upload':
      return upload(context, action);
    case 'drop':
      return drop(context, action);
    case 'form':
      return fillForm(context, action);
    case 'back':
      return back(context);
    case 'resize':
      return resize(context, action);
    case 'device':
      return emulateDevice(context, action);
    case 'media':
      return emulateMedia(context, action);
    case 'switch_tab':
      return switchTab(context, action);
    case 'close_tab':
      return closeTab(context, action);
    case 'click_at':
      await clickAt(context, action.at, action);
      return `${clickVerb(action.button, action.count)} at ${formatPoint(action.at)}`;
    case 'type_at':
      return typeAt(context, action.at, action.text);
    case 'hover_at': {
      const { x, y } = inViewport(context, action.at);
      await context.send('pointer move', 'moved the pointer', ({ mouse }) => mouse.move(x, y, { steps: 2 }));
      await context.settle({ maxTimerMs: 1000 });
      return `Moved the pointer to ${formatPoint(action.at)}`;
    }
    case 'drag': {
      const to = inViewport(context, action.to);
      await drag(context, inViewport(context, action.from), 'dragged', async () => to);
      return `Dragged from ${formatPoint(action.from)} to ${formatPoint(to)}`;
    }
  }
}

async function clickAt(
  context: WebActionContext,
  at: Point,
  { button = 'left', count = 1, holdMs = 0 }: Partial<ActionOf<'click_at'>> = {},
): Promise<void> {
  const { x, y } = inViewport(context, at);
  context.observer.aimed({ x: x - 8, y: y - 8, width: 16, height: 16 });
  await context.send('pointer click', `clicked at ${formatPoint(at)}`, ({ mouse }) =>
    mouse.click(x, y, { button, clickCount: count, delay: holdMs }),
  );
  await context.settle();
}

/** What lies there may not be known, and then the text is not recorded. */
async function typeAt(context: WebActionContext, at: Point, text: string): Promise<string> {
  await clickAt(context, at);
  const focused = focusedIn(context.now);
  const isSecret = focused?.role === 'password field';
  if (isSecret) context.observer.secret(text);
  else if (focused) context.observer.notSecret();
  if (!focused) context.notes.push('No field has the focus there, so the keys went to the page itself.');
  await keys(context, text);
  await context.settle();
  return `Typed ${isSecret ? 'the secret text' : plural([...text].length, 'character')} at ${formatPoint(at)}${focused ? `, into the ${title(focused)}` : ''}`;
}
