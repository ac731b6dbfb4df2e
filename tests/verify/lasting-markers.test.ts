import { expect, test } from 'vitest';
import { page, sharedServer } from '../support/site.js';

const open = sharedServer();

test('a panel that should stay hidden is not needed to recognize the fixed view', async () => {
  let isFixed = false;
  const html = () =>
    page(`<h1>Notebook</h1><p>Getting started</p><button onclick="localStorage.hidden = side.hidden = true">Hide sidebar</button>
    <div id=side><h2>My wiki</h2><p>A personal notebook</p><button>New entry</button><button>Recent</button></div>
    <script>side.hidden = ${isFixed} && !!localStorage.hidden</script>`);
  const { argus, claim, text } = await open({ '/': (response) => response.end(html()) });
  const should = [{ text_absent: 'A personal notebook' }];
  expect((await claim({ steps: [{ click: 'Hide sidebar' }], should })).text).toMatch(
    /NOT REPRODUCED.*\nSteps: .*Hide sidebar"\n/s,
  );
  await argus.must('storage_clear');
  await argus.must('start_session', { url: (await argus.must('observe')).data.observation.page.url });
  expect((await claim({ steps: [{ click: 'Hide sidebar' }, { navigate: '/' }], should })).data.verdict).toBe(
    'verified',
  );
  const outcomes = async () => {
    const all = [];
    for (const format of ['scenario', 'playwright'])
      all.push((await argus.must('export_test', { finding_id: 'F1', format, run: true })).data.run.outcome);
    return all;
  };
  expect(await outcomes()).toEqual(['fails_on_symptom', 'fails_on_symptom']);
  isFixed = true;
  expect(await outcomes()).toEqual(['passes', 'passes']);
  expect(await text('regression_check')).toContain('NO-LONGER-REPRODUCES');
});

test.for(['Total: NaN', 'NaN'])('another tab is not taken for the view without the bug: %s', async (wrong) => {
  let orders = `<h2>Open orders</h2><p>Shipping included</p><p>${wrong}</p>`;
  const html = () =>
    page(`<h1>Shop</h1><p>Welcome back</p><button onclick="o.hidden = !(s.hidden = true)">Orders</button>
    <button onclick="s.hidden = !(o.hidden = true)">Settings</button>
    <div id=o>${orders}</div><div id=s hidden><h2>Preferences</h2><p>Language</p></div>`);
  const { argus, claim } = await open({ '/': (response) => response.end(html()) });
  const verify = { steps: [{ click: 'Settings' }, { click: 'Orders' }], should: [{ text_absent: 'NaN' }] };
  expect((await claim(verify)).data.verdict).toBe('verified');
  orders = '';
  expect((await argus.must('regression_check')).text).toMatch(/INCONCLUSIVE/i);
});
