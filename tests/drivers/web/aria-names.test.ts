// The page script's controls and headings beside those of Playwright's ARIA snapshot, on every fixture page.
import { readdirSync, readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findBrowser } from '../../../src/drivers/web/browser/executable.js';
import { API, PAGE_SCRIPT } from '../../../src/drivers/web/browser/tab.js';

const PAGES = new URL('../../fixtures/web/pages/', import.meta.url);
const ARIA_ROLES = {
  ...{ button: 'button', 'toggle button': 'button', link: 'link', heading: 'heading', tab: 'tab', switch: 'switch' },
  ...{ checkbox: 'checkbox', radio: 'radio', slider: 'slider', 'spin button': 'spinbutton', dropdown: 'combobox' },
  ...{ 'text field': 'textbox', 'text area': 'textbox', 'password field': 'textbox', 'menu item': 'menuitem' },
};

/** By page: what only Playwright has (-) and what only Argus has (+), with the reason. */
const DIFFERENCES: Record<string, [reason: string, ...lines: string[]][]> = {
  'contenteditable.html': [['It can be edited, though it has no role.', '+ text area "Post body"']],
  'unicode-labels.html': [
    [
      'Playwright drops these marks, and Argus only ignores them.',
      '- button "Next chapter"',
      '+ button "N\u200be\u200bx\u200bt chap\u00adter"',
    ],
    ['Argus drops marks of direction.', '- button "\u200fحفظ\u200f"', '+ button "حفظ"'],
  ],
};

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];

function differences(snapshot: string, root): string[] {
  const theirs = [...snapshot.matchAll(/^ *- '?(\w+)(?: "((?:[^"\\]|\\.)*)")?/gm)]
    .map(([, role, name = '']) => ({ role: role === 'searchbox' ? 'textbox' : role, name: JSON.parse(`"${name}"`) }))
    .filter(({ role }) => Object.values(ARIA_ROLES).includes(role));
  const ours = flatten(root).filter(({ role }) => role in ARIA_ROLES);
  const onlyTheirs = theirs.filter(({ role, name }) => {
    // Argus calls a control by its visible text, and keeps the accessible name as an alias.
    const at = ours.findIndex(
      (one) => ARIA_ROLES[one.role] === role && [one.name, ...(one.aliases ?? [])].includes(name),
    );
    return at < 0 || !ours.splice(at, 1);
  });
  const linesOf = (sign, all) => all.map(({ role, name }) => `${sign} ${role} ${JSON.stringify(name)}`);
  return [...new Set([...linesOf('-', onlyTheirs), ...linesOf('+', ours)])];
}

test('roles and names agree with Playwright, but for the differences that are listed', async () => {
  const browser = await chromium.launch({ executablePath: findBrowser(undefined, chromium.executablePath()) });
  onTestFinished(() => browser.close());
  const context = await browser.newContext();
  await context.addInitScript({ content: PAGE_SCRIPT() });
  await context.route('**', (route) => {
    const name = new URL(route.request().url()).pathname.split('/').at(-1);
    return route.fulfill({
      contentType: 'text/html; charset=utf-8',
      body: name.endsWith('.html') ? readFileSync(new URL(name, PAGES)) : '',
    });
  });
  const page = await context.newPage();
  const found = {};
  for (const name of readdirSync(PAGES)) {
    await page.goto(`http://localhost/pages/${name}`);
    // Some pages go on drawing, so the two are compared only once the page has stood still between them.
    await expect
      .poll(async () => {
        const before = await page.locator('body').ariaSnapshot();
        const { root } = JSON.parse(await page.evaluate(`${API}.call('read', [{}])`)).result;
        const lines = differences(before, root);
        if (lines.length > 0) found[name] = lines.sort();
        else delete found[name];
        return (
          differences(await page.locator('body').ariaSnapshot(), root)
            .sort()
            .join() === lines.join()
        );
      })
      .toBe(true);
  }
  const expected = Object.entries(DIFFERENCES).map(([name, groups]) => [
    name,
    groups.flatMap(([, ...lines]) => lines).sort(),
  ]);
  expect(found).toEqual(Object.fromEntries(expected));
});
