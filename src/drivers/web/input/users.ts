import type { ActionOf } from '../../../actions/index.js';
import { quote } from '../../../tree/text.js';
import { becomeUser } from '../state.js';
import type { WebActionContext } from './context.js';
import { open } from './navigation.js';

/** The page is loaded again, because the other user may have changed what it should show. */
export async function switchUser(context: WebActionContext, { name }: ActionOf<'switch_user'>): Promise<string> {
  const { browsing, deadline } = context;
  const isNew = name !== browsing.user && !browsing.parked.has(name);
  const [present, signIn] = [browsing.url ?? 'about:blank', browsing.signIns[name]];
  await becomeUser(browsing, deadline, name);
  const { viewport } = browsing.options;
  if (viewport && !isNew) await browsing.tab.page.setViewportSize(viewport);
  const own = isNew ? signIn?.url : browsing.url;
  await open(browsing, own && own !== 'about:blank' ? own : present, deadline);
  await context.read();
  context.methods.add('browser context');
  if (isNew && !signIn) context.notes.push('This user is new, and has no cookies or storage.');
  return `Switched to the user ${quote(name)}`;
}
