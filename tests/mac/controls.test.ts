// Sliders, far rows and modifier clicks on the simulated Mac.
import { expect, test } from 'vitest';
import { ScrollArea, Table, text } from './simulator/controls.js';
import { MODIFIERS } from './simulator/layouts.js';
import { View } from './simulator/view.js';
import { Window } from './simulator/window.js';
import { macSession } from './support.js';

test('a slider is moved with its actions, a far row is scrolled to, and a click holds its modifiers', async () => {
  const { mac, app, argus, click, type } = await macSession('Workbench');
  const state = { volume: 20, row: -1 };
  const slider = new View('AXSlider', [100, 40, 200, 20], {
    ...{ AXValue: () => state.volume, AXMinValue: 0, AXMaxValue: 100, AXEnabled: true },
    actions: ['AXIncrement', 'AXDecrement'],
    step(sign) {
      state.volume = Math.max(0, Math.min(100, state.volume + 5 * sign));
    },
  });
  const tracks = new Table(340, {
    ...{ count: () => 400, title: (index) => `Track ${index}`, selected: () => state.row },
    select(index) {
      state.row = index;
    },
  });
  const views = [text('Volume', [20, 40, 70, 20]), slider, new ScrollArea([20, 80, 360, 200], tracks)];
  app.show(new Window('Player', [300, 200, 400, 320], views));

  await type('Volume', '75');
  expect(state.volume).toBe(75);
  expect((await argus.call('screen_type_into', { description: 'Volume', text: '41' })).text).toContain(
    'It is now at 40',
  );
  await click('Track 300', { modifiers: ['cmd'] });
  const { flags } = mac.events.findLast((event) => event.type === 'leftMouseDown');
  expect([state.row, flags]).toEqual([300, MODIFIERS.find(({ name }) => name === 'cmd').flag]);
  expect([...mac.held]).toEqual([]);
});
