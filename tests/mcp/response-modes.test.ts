import { expect, test } from 'vitest';
import { newSite, ownServer } from '../support/site.js';

function rebuilt(results) {
  const known = new Map();
  return results.map(({ data: { snapshot, observation } }) => {
    const whole = { ...(snapshot.mode === 'delta' && known.get(snapshot.base_id)), ...observation };
    for (const field of snapshot.removed ?? []) delete whole[field];
    known.set(snapshot.id, whole);
    return whole;
  });
}

test('every full observation is rebuilt from the deltas, and a base ends after 16 or with an error', async () => {
  const rows = Array.from(
    { length: 30 },
    (_, index) =>
      `<li>Row ${index} <input type="checkbox"><button onclick="this.parentNode.remove()">Drop</button></li>`,
  );
  const { url } = await newSite({ '/': `<nav><a href="/a">A</a><a href="/b">B</a></nav><ul>${rows.join('')}</ul>` });
  const play = async (mode) => {
    const { argus } = await ownServer(['--response-mode', mode]);
    const results = [await argus.must('start_session', { url })];
    for (let row = 29; row > 9; row--)
      results.push(await argus.must('click_what', { description: `${row % 2 ? 'Drop' : 'checkbox'} near Row ${row}` }));
    expect((await argus.call('click_what', { description: 'Nothing' })).text).toMatch(/^\[no_match\]/);
    return [
      ...results,
      await argus.must('click_what', { description: 'checkbox near Row 0' }),
      await argus.must('observe'),
    ];
  };
  const [compact, delta] = [await play('compact'), await play('delta')];
  expect(compact[1].text).toBe('See structuredContent.');
  expect(rebuilt(delta)).toEqual(compact.map(({ data }) => data.observation));
  expect(delta.map(({ data }) => data.snapshot.mode[0]).join('')).toBe(`f${'d'.repeat(16)}fdddff`);
  expect(delta.some(({ data }) => data.snapshot.removed?.length > 0)).toBe(true);
});
