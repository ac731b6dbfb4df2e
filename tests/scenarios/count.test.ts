import { expect, test } from 'vitest';
import { fixture } from '../support/host.js';
import { newProject, scenario } from '../support/project.js';
import { newSite } from '../support/site.js';

const SHOP = `<h2>Cart</h2><ul aria-label="Items">
  <li>Lamp <button onclick="this.parentNode.remove()">Remove</button><li>Desk <button>Remove</button></ul>
  <section><h2>Wishes</h2><ul><li>Sofa <button>Remove</button></ul></section>`;
const VIRTUAL = `<div style="height:200px;overflow:auto" onscroll="draw(this.scrollTop)"><div id="rows" style="height:4000px;box-sizing:border-box"></div></div>
  <script>function draw(top) { const first = Math.floor(top / 40); rows.style.paddingTop = first * 40 + 'px';
    rows.innerHTML = [0, 1, 2, 3, 4].map((n) => '<div style="height:40px"><button>Row ' + (first + n) + '</button></div>').join('') } draw(0)</script>`;

test('count decides scenarios on a real page and a real desktop app', async () => {
  const { url } = await newSite({ '/': SHOP, '/virtual': VIRTUAL });
  const app = { app: fixture('workbench.py') };
  const project = newProject({
    '.argus/web.test.yaml': scenario(
      { url },
      'count: { of: Remove button, is: 3 }',
      'count: { of: Remove, in: Wishes, is: 1 }',
      'click: Remove near Lamp',
      'count: { of: list item, in: Items, is: 1 }',
    ),
    '.argus/web-wrong.test.yaml': scenario({ url }, 'count: { of: Remove, at_most: 2, within: 0 }'),
    '.argus/web-virtual.test.yaml': scenario({ url: `${url}/virtual` }, 'count: { of: button, is: 5 }'),
    '.argus/desktop.test.yaml': scenario(app, 'count: { of: Delete button, is: 2 }'),
    '.argus/desktop-wrong.test.yaml': scenario(app, 'count: { of: Delete button, is: 3, within: 0 }'),
  });
  const { stdout } = await project.argus(['run', '--workers', '2']);
  expect(Object.fromEntries(project.results().map(({ name, outcome }) => [name, outcome]))).toEqual({
    web: 'passed',
    'web-wrong': 'failed',
    'web-virtual': 'inconclusive',
    desktop: 'passed',
    'desktop-wrong': 'failed',
  });
  expect(stdout).toContain('"Delete button" matches 2 elements.');
});
