// Lines of an outline, given back as descriptions.
import { expect, test } from 'vitest';
import { button } from '../../support/controls.js';
import { sharedServer } from '../../support/site.js';

const open = sharedServer();
const bare = (what, left, more = '') =>
  button('', what, `id="${what}" style="position:absolute;top:100px;left:${left}px;width:20px;height:20px" ${more}`);

test('a control without a name is listed with its place, and its line is a description', async () => {
  const { outline, click, received } = await open(bare('a', 50) + bare('b', 200) + bare('far', 5000));
  const lines = (await outline()).match(/button.*/g);
  expect(lines).toEqual(['button #1 [at (60, 110)]', 'button #2 [at (210, 110)]', 'button #3']);
  await click(lines[1]);
  await received('b');
});

test('a number that has passed to another element is refused once', async () => {
  const { outline, click, tryClick, received } = await open(
    `${bare('a', 50, 'hidden')}${bare('b', 200)}${bare('c', 400)}<a href="#" onclick="a.hidden = false">Show</a>`,
  );
  expect(await outline()).toContain('button #2 [at (410, 110)]');
  await click('Show');
  expect((await tryClick('button #2 [at (410, 110)]')).text).toMatch(/^\[ambiguous\].*is now:\s+button #3\s/s);
  await click('button #3');
  await click('button #2');
  await received('c', 'b');
});

test('a number counts anew after an observation, and once its element is gone', async () => {
  const { outline, click, received } = await open(
    `${bare('a', 50, 'hidden')}${bare('b', 200, 'onmouseup="a.hidden = false"')}${bare('c', 400)}
    ${bare('d', 600)}<script>c.addEventListener('click', () => c.remove())</script>`,
  );
  await outline();
  await click('button #1');
  await outline();
  for (const description of ['button #3', 'button #3']) await click(description);
  await received('b', 'c', 'd');
});
