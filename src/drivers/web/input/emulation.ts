import type { ActionOf } from '../../../actions/index.js';
import { quote } from '../../../tree/text.js';
import { captureState, seedStorage } from '../state.js';
import type { WebActionContext } from './context.js';
import { open } from './navigation.js';

export async function resize(context: WebActionContext, { width, height }: ActionOf<'resize'>): Promise<string> {
  context.browsing.options.viewport = { width, height };
  await context.send('viewport', 'resized the viewport', (page) => page.setViewportSize({ width, height }));
  await context.settle();
  return `Resized the viewport to ${width}×${height}`;
}

export async function emulateMedia(
  context: WebActionContext,
  { colorScheme, reducedMotion }: ActionOf<'media'>,
): Promise<string> {
  const wanted = { ...(colorScheme && { colorScheme }), ...(reducedMotion && { reducedMotion }) };
  Object.assign(context.browsing.options, wanted);
  await context.send('media', 'changed the preferences', (page) => page.emulateMedia(wanted));
  await context.settle();
  return `Now preferring ${[colorScheme && `colour scheme ${colorScheme}`, reducedMotion && `motion ${reducedMotion}`].filter(Boolean).join(' and ')}`;
}

/** Touch, pixel density and the user agent are fixed when a context is made, so the page moves to a new one. */
export async function emulateDevice(context: WebActionContext, { name }: ActionOf<'device'>): Promise<string> {
  const { browsing, deadline } = context;
  const { userAgent, viewport, deviceScaleFactor, isMobile, hasTouch } = await browsing.browsers.device(name);
  const { url, session } = await captureState(browsing, deadline);
  const stored = await deadline.wait(browsing.context.storageState({ indexedDB: true }));
  Object.assign(browsing.options, { userAgent, viewport, deviceScaleFactor, isMobile, hasTouch });
  await browsing.renew(deadline, stored);
  await seedStorage(browsing, deadline, { url, local: {}, session });
  await open(browsing, url, deadline);
  await context.read();
  context.methods.add('new browser context');
  context.notes.push('Cookies and storage came along. Other tabs and anything unsaved did not.');
  return `Reopened the page as ${quote(name)}, ${viewport?.width}×${viewport?.height}`;
}
