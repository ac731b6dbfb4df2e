import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { centre, contains } from '../../src/tree/geometry.js';
import { colourOf } from './simulator/screenshots.js';
import { macPipe, macSession } from './support.js';

/** The colour of a screen point, found through the frame that the screenshot claims to show. */
async function colourAt({ png, frame, width }, { x, y }) {
  const scale = width / frame.width;
  const pixel = { left: (x - frame.x) * scale, top: (y - frame.y) * scale, width: 1, height: 1 };
  return [...(await sharp(Buffer.from(png, 'base64')).extract(pixel).raw().toBuffer())];
}

describe.each([
  ['ScreenCaptureKit', 'works'],
  ['screencapture', 'fails'],
] as const)('%s', (way, captureKit) => {
  test.each([
    ['a Retina display', 200, 120, 2],
    ['a plain display at a negative origin', -1700, -150, 1],
  ])('maps points to pixels on %s', async (_, x, y, scale) => {
    const { mac, app, call } = await macPipe('Workbench', { captureKit });
    app.keyWindow.box.splice(0, 2, x, y);
    const region = app.find('Cancel').frame;
    const onLabel = { x: region.x + 4, y: region.y + 4 };
    for (const [params, frame] of [
      [{}, app.keyWindow.frame],
      [{ region }, region],
    ]) {
      const screenshot = await call('capture', params);
      expect(screenshot).toMatchObject({ frame, width: frame.width * scale, height: frame.height * scale });
      expect(await colourAt(screenshot, onLabel)).toEqual(colourOf('Cancel'));
    }
    expect(mac.captures.map((capture) => capture.way)).toEqual([way, way]);
  });

  test("leaves out another app's window that covers the app", async () => {
    const { mac, app, call } = await macPipe('Workbench', { captureKit });
    mac.activate(mac.app('Terminal'));
    const [region, at] = [app.keyWindow.frame, { x: 700, y: 450 }];
    expect(await colourAt(await call('capture'), at)).toEqual(colourOf('Workbench'));
    expect(await colourAt(await call('capture', { region }), at)).toEqual(colourOf('Terminal'));
  });
});

test('a region off every display and a sleeping display are told apart', async () => {
  const { mac, send } = await macPipe('Workbench');
  const region = { x: 9000, y: 0, width: 10, height: 10 };
  expect((await send('capture', { region })).error.code).toBe('invalid_argument');
  mac.isDisplayAsleep = true;
  expect((await send('capture')).error).toMatchObject({
    code: 'desktop_unavailable',
    message: 'The display is asleep.',
  });
});

describe('text recognition', () => {
  test('makes an app without a tree clickable, in any script', async () => {
    const { mac, started, click } = await macSession('Game');
    expect(started.text).toContain('text "New game" [read from pixels]');
    await click('New game');
    await click('終了');
    expect(mac.pressed()).toEqual(['New game by CGEvent', '終了 by CGEvent']);
  });

  test('places each word', async () => {
    const { app, call } = await macPipe('Game');
    const [{ words, frame }] = (await call('recognize')).lines;
    expect(contains(app.find('New game').frame, centre(frame))).toBe(true);
    const places = words.map((word) => [word.text, Math.round(word.frame.x - frame.x), Math.round(word.frame.width)]);
    expect(places).toEqual([
      ['New', 0, 21],
      ['game', 28, 28],
    ]);
  });

  test('falls back to the fast model, and survives what Core ML prints to stdout', async () => {
    const { mac, outline } = await macSession('Game', { brokenRecognition: ['accurate'] });
    expect(await outline()).toContain('"Options"');
    mac.brokenRecognition.push('fast');
    expect(await outline()).toContain('Text recognition failed');
  });
});
