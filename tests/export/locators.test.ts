// A locator is recorded on the broken page, and has to match on the fixed one what Argus does there.
import { afterAll, expect, test } from 'vitest';
import { definitionOf } from '../../src/assertions/index.js';
import { elementsIn } from '../../src/assertions/shared/container.js';
import { recordView } from '../../src/assertions/shared/record-view.js';
import { Browsers } from '../../src/drivers/web/browser/browsers.js';
import { WEB, WebDriver } from '../../src/drivers/web/driver.js';
import { codeOf } from '../../src/locator/chain.js';
import { parseShould } from '../../src/runner/written-steps.js';
import { withDeadline } from '../support/fake-driver.js';
import { newSite } from '../support/site.js';

const limits = { maxRequests: 100, maxErrors: 100, maxDownloads: 1, maxDialogs: 1, maxBodyKept: 0, maxBodyRead: 0 };
const browsers = new Browsers({ fileRoots: [], ...limits });
afterAll(() => browsers.close());

const app = (ok) => {
  const fixed = (html, otherwise = '') => (ok ? html : otherwise);
  return `<title>Shop</title><nav aria-label="Main navigation"><a href=/>Home</a> <a href=/cart>Cart <span>${fixed(1, 0)}</span></a>${fixed(' <a href=/help>Help</a>')}</nav>
    <main><h1>Shop</h1>
    <div><div><h3>Lamp</h3><p>$5</p>${fixed('<button><span>Buy</span></button>')}</div><div><h3>Desk</h3><p>$9</p><button><span>Buy</span></button></div></div>
    <table><caption>Orders</caption><tr><th>Who<th>State<tr><td>Ada<td>${fixed('Paid', 'Open')}<td><button aria-label=Remove ${fixed('', 'disabled')}>×</button>${fixed('<tr><td>Bob<td>Paid<td><button aria-label=Remove>×</button>')}</table>
    <section><div><h2>Wishes</h2></div><ul>${fixed('<li>Rug')}</ul></section>
    <section><h2>Todo</h2><ul><li><input type=checkbox ${fixed('checked')}> <label>Walk dog</label><li><input type=checkbox> <label>Pay rent</label></ul></section>
    <form><label for=e>Email *</label><input id=e value=${fixed('a', 'b')}> ${fixed('<input placeholder=Coupon>')}
      <p><span>City</span> <input value=${fixed('Oslo', 'Rome')}></p>
      <label><input type=checkbox hidden ${fixed('checked')}> Dark mode</label> <select aria-label=Size><option>${fixed('S', 'L')}</select></form>
    ${fixed('', '<div class=toast>Oops: it\'s "broken"</div>')}<div onclick="">More…</div>
    <iframe title=Chat srcdoc="<p>Hello</p>${fixed('<button>Reply</button>')}"></iframe></main>`;
};

const ASSERTIONS = [
  { text_visible: { text: '1', in: 'Main navigation' } },
  { text_visible: { text: 'Paid', in: 'Ada row' } },
  { text_visible: { text: 'Paid', in: 'Ada' } },
  { text_visible: { text: 'Paid', in: 'row near "Ada"' } },
  { text_visible: { text: 'Rug', in: 'Wishes' } },
  { text_visible: { text: 'Reply', in: 'Chat' } },
  { text_visible: { text: 'Buy', in: 'Lamp card' } },
  { element_exists: 'Help link' },
  { element_exists: { name: 'Help', in: 'nav' } },
  { element_exists: 'Buy near Lamp' },
  { element_exists: 'Coupon' },
  { element_exists: 'Reply' },
  { element_exists: 'More' },
  { element_exists: 'Remove near Bob' },
  { element_exists: { name: 'Remove near Ada', state: 'enabled' } },
  { element_exists: { name: 'checkbox near Walk dog', state: 'checked' } },
  { element_exists: { name: 'Dark mode', state: 'checked' } },
  { element_absent: 'Oops: it\'s "broken"' },
  { value: { of: 'Email', is: 'a' } },
  { value: { of: 'City', is: 'Oslo' } },
  { value: { of: 'Size dropdown', is: 'S' } },
  { count: { of: 'Buy', is: 2 } },
  { count: { of: 'Remove buttons', is: 2 } },
  { count: { of: 'rows', in: 'Orders', is: 3 } },
  { count: { of: 'list item', in: 'Wishes', is: 1 } },
  { count: { of: 'checkbox [checked]', in: 'Todo', is: 1 } },
  { order: { texts: ['Ada', 'Bob'], in: 'Orders table' } },
];

test('recorded locators carry over to the fixed page', () =>
  withDeadline(async (deadline) => {
    const { url } = await newSite({ '/': app(false), '/fixed': app(true) });
    const driver = await WebDriver.open(browsers, { url }, deadline);
    const read = async () => ({ snapshot: await driver.snapshot(deadline), actions: [], errors: [] });
    const subjects = parseShould(ASSERTIONS, WEB).map((assertion) => ({
      assertion,
      definition: definitionOf(assertion),
    }));
    const broken = await read();
    const views = [];
    for (const subject of subjects) views.push(await recordView(driver, subject, async () => broken, deadline));
    // Playwright has no role for it, and its text may differ next time.
    const [alert] = parseShould([{ element_absent: 'alert' }], WEB);
    const subject = { assertion: alert, definition: definitionOf(alert) };
    expect((await recordView(driver, subject, async () => broken, deadline)).problem).toContain('no locator');

    await driver.restart(deadline, { url: `${url}/fixed` });
    const fixed = await read();
    const probe = driver.probe(fixed.snapshot, deadline);
    for (const [index, { assertion, definition }] of subjects.entries()) {
      const { target, container, problem } = views[index];
      const label = `${JSON.stringify(ASSERTIONS[index])}: ${[container, target].map((chain) => chain && codeOf(chain).code)}`;
      expect.soft(problem, label).toBeUndefined();
      expect.soft(definition.read(assertion, fixed).holds, label).toBe(true);
      expect.soft(await definition.readsAlike(assertion, fixed, { probe, target, container }), label).toBe(true);
      if (container) expect.soft(elementsIn(fixed.snapshot, assertion), label).not.toEqual([]);
      if (target)
        expect
          .soft(await probe.match(target, []), label)
          .toHaveLength(definition.target(assertion, fixed.snapshot).elements.length);
    }
  }, 110_000));
