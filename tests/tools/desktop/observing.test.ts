import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { resizedForAgent } from '../../../src/tools/views.js';
import { filesUnder, fixture, fixtureSession, session } from '../../support/host.js';

test('an observation has a screenshot with its origin and scale, and then no envelope', async () => {
  const { host, argus } = await fixtureSession();
  const { raw, text, image } = await argus.must('screen_observe');
  expect(raw.structuredContent).toBeUndefined();
  const [, width, height, x, y, path] =
    /Screenshot: (\d+)×(\d+) px, origin \((\d+), (\d+)\), scale 1 .* Saved at (.*)/.exec(text);
  expect(await sharp(Buffer.from(image.data, 'base64')).metadata()).toMatchObject({
    width: Number(width),
    height: Number(height),
  });
  expect(path.startsWith(host.output)).toBe(true);
  expect(readFileSync(path).toString('base64')).toBe(image.data);
  const pad = host.events('pad').at(-1);
  expect(pad.x - x).toBe(9);
  expect(pad.y - y).toBeGreaterThan(400);

  const plain = await argus.must('screen_observe', { screenshot: false });
  expect(plain.image).toBeUndefined();
  expect(plain.text).toContain(plain.data.observation.targets.join('\n'));
  expect(plain.text).toContain('dropdown "Colour:" = "Red"');
  expect(plain.text).toContain('checkbox "Subscribe" [unchecked]');
});

test('a region is cut to the screen, and its name stays out of the path', async () => {
  const { host, argus } = await fixtureSession();
  const { text } = await argus.must('screen_screenshot_region', {
    x: -10,
    y: 0,
    width: 110,
    height: 50,
    name: '../../evil',
  });
  expect(text).toMatch(/100×50 px, origin \(0, 0\).*\n.*cut to the edges/);
  expect(filesUnder(host.home).filter((path) => path.includes('evil'))).toEqual([
    expect.stringMatching(/screenshots\/[^/]+\/001__evil.png$/),
  ]);
  expect((await argus.call('screen_screenshot_region', { x: 5000, y: 0, width: 9, height: 9 })).code).toBe(
    'invalid_argument',
  );
});

test('a large screenshot is brought under 1,568 px and 1 MB', async () => {
  const size = { width: 3000, height: 2000 };
  const png = await sharp(randomBytes(3000 * 2000 * 3), { raw: { ...size, channels: 3 } })
    .png()
    .toBuffer();
  const { image, width, height } = await resizedForAgent({ bytes: png, ...size });
  expect(image.data.length).toBeLessThan(1_000_000);
  expect(width).toBeLessThanOrEqual(1568);
  expect(await sharp(Buffer.from(image.data, 'base64')).metadata()).toMatchObject({ width, height });
});

test('a crowded window stays under 20,000 characters, and says how to reach the rest', async () => {
  const { argus, started, click } = await session(fixture('big_window.py'), { args: () => ['2000'] });
  expect(started.text.length + JSON.stringify(started.raw.structuredContent).length).toBeLessThan(20_000);
  const offset = Number(/observe with offset (\d+)/.exec(started.text)[1]);
  const { data } = await argus.must('screen_observe', { screenshot: false, offset });
  const unlisted = data.observation.targets.find((line) => line.includes('checkbox'));
  expect(started.text).not.toContain(unlisted);
  expect((await click(unlisted)).text).toContain('now checked');
});

test('waiting is not fooled by a caret, adds up a slow change, says where it is, and leaves no files', async () => {
  const { host, argus, click, type, outline } = await fixtureSession();
  await type('Name', 'blink');
  const files = filesUnder(host.output).length;
  const caret = await argus.must('screen_wait_for_stable', {
    threshold_pct: 0,
    stable_window_ms: 1500,
    poll_ms: 50,
    // GTK's caret stops blinking after 10 s.
    timeout_s: 7,
  });
  expect(caret.data.stable).toBe(true);
  expect(filesUnder(host.output)).toHaveLength(files);

  await click('Load');
  // Between two polls the bar grows by less than this threshold, and within the window by more.
  const slow = await argus.call('screen_wait_for_stable', {
    threshold_pct: 0.015,
    stable_window_ms: 4000,
    poll_ms: 20,
    timeout_s: 5,
  });
  expect(slow.code).toBe('timeout');
  expect(slow.text).toContain('on the progress bar');
  expect(slow.data).toMatchObject({ stable: false, changing_region: { height: expect.any(Number) } });
  expect(await outline('progress')).not.toContain('"1"');
});

test("a wait never outlasts the call's limit, and says that it was cut", async () => {
  const { argus, click } = await fixtureSession('workbench.py', { flags: ['--call-timeout', '5'] });
  await click('Load');
  const { text } = await argus.call('screen_wait_for_stable', {
    threshold_pct: 0,
    stable_window_ms: 3000,
    timeout_s: 50,
  });
  expect(text).toContain('limited by the call timeout');
});
