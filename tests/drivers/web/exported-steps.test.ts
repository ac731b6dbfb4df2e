// The steps and locators that a finding on such pages is exported with.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();

test('an exported test finds an input button by its caption, and not by its generated id', async () => {
  const { argus, claim } = await open(
    `<h1>Shop</h1><input type=submit id=pay-mzqskphvjywt value=Pay onclick="out.textContent = 'NaN due'"><p id=out></p>`,
  );
  await claim({ steps: [{ click: 'Pay' }], should: [{ text_absent: 'NaN due' }] });
  const { data } = await argus.must('export_test', { finding_id: 'F1', format: 'playwright' });
  const spec = readFileSync(data.path, 'utf8');
  expect(spec).toMatch(/getByRole\(.button., \{ name: .Pay./);
  expect(spec).not.toContain('mzqskphvjywt');
});

test('an exported test finds a row by its name, and not by a cell that has part of it', async () => {
  const row = (name, note) =>
    `<tr><td>${name}<td>${note}<td><button onclick="out.textContent = 'NaN due'">Renew</button>`;
  const { argus, claim, url } = await open(
    `<h1>Domains</h1><table>${row('alpha.example.org', 'Alpha')}${row('beta.example.org', 'Beta')}</table><p id=out></p>`,
  );
  const { text } = await claim({
    steps: [{ click: 'Renew near beta.example.org' }],
    should: [{ text_absent: 'NaN due' }],
  });
  expect(text).toContain(`The session is at ${url}/ again.`);
  const spec = readFileSync(
    (await argus.must('export_test', { finding_id: 'F1', format: 'playwright' })).data.path,
    'utf8',
  );
  expect(spec).toMatch(/getByText\(.beta.example.org/);
  expect(spec).not.toMatch(/getByText\(.Beta/);
});

test.each(['/', '/?failed'])(
  'a sign-in after a wrong password at %s has the name that the form kept',
  async (retry) => {
    const form = (
      name,
    ) => `<h1>Sign in</h1><form method=post action=/login><label>Name <input name=name value="${name}"></label>
    <label>Password <input type=password name=word></label><button>Enter</button></form>`;
    let name = '';
    const { type, click, claim, url } = await open({
      '/': (response) => response.setHeader('content-type', 'text/html').end(form(name)),
      '/login': (response, _, body) => {
        name = new URLSearchParams(body).get('name');
        response.writeHead(303, { location: body.includes('sesame') ? '/inbox' : retry }).end();
      },
      '/inbox': '<h1>Inbox</h1><p>NaN letters',
    });
    await type('Name', 'ada');
    for (const password of ['mistake', 'sesame']) {
      await type('Password', password);
      await click('Enter');
    }
    const { text } = await claim({ steps: [], should: [{ text_absent: 'NaN' }] });
    expect(/Steps: (.*)/.exec(text)[1].replaceAll(url, '')).toBe(
      `1. Open "${retry}" 2. Type "ada" into "Name" 3. Type "[secret]" into "Password" 4. Click "Enter" 5. Open "/inbox"`,
    );
  },
);

test('an exported test ticks a checkbox whose label has its text only for screen readers', async () => {
  const dot = 'position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden;clip:rect(0,0,0,0)';
  const { argus, claim } = await open(`<h1>Orders</h1><p id=out></p><label style="display:inline-flex">
    <span style="${dot}">Select order</span><input type=checkbox style="${dot}" onchange="out.textContent = 'NaN chosen'">
    <span style="width:16px;height:16px;border:1px solid"></span></label>`);
  await claim({ steps: [{ click: 'Select order' }], should: [{ text_absent: 'NaN chosen' }] });
  const { text } = await argus.must('export_test', { finding_id: 'F1', format: 'playwright', run: true });
  expect(text).toContain('Run: fails_on_symptom');
});
