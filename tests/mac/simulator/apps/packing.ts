import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Program } from '../app.js';
import { button, checkbox, Field, ScrollArea, Table, text } from '../controls.js';
import { LETTER_WIDTH } from '../screenshots.js';
import { Window } from '../window.js';

const HINT = 'Liquids must go in the checked luggage';

/** A label that truncates its tail, and still tells Accessibility all of its text. */
function label(value: string, width: number) {
  const fitting = Math.floor((width - 4) / LETTER_WIDTH);
  return text(value, [20, 270, width, 18], {
    drawn: value.length > fitting ? `${value.slice(0, fitting - 1)}…` : value,
  });
}

/** The same app as tests/fixtures/packing.py. While the file `bugs` is in the home folder, it has five bugs. */
export const packing: Program = {
  name: 'Packing',
  id: 'org.example.packing',
  start(app) {
    const [isBuggy, store] = [existsSync(join(app.mac.home, 'bugs')), join(app.mac.home, 'store')];
    const items = Object.entries({ Stove: 80, Tent: 1200, Compass: 9 });
    let status = 'Ready';
    const table = new Table(366, {
      count: () => items.length,
      title: (index) => items[index][0],
      selected: () => -1,
      select() {},
    });
    const sort = () => {
      items.sort(([, a], [, b]) => (isBuggy ? String(a).localeCompare(String(b)) : a - b));
      table.reload();
    };
    const exportList = () => {
      status = 'Exported';
      const exception =
        'Packing[1:2] *** -[__NSArrayM objectAtIndex:]: NSRangeException: index 3 beyond bounds [0 .. 2]';
      if (isBuggy) app.log(exception);
    };
    const remind = checkbox('Remind me', [260, 44, 120, 20]);
    const toggle = remind.traits.press;
    remind.traits.AXValue = existsSync(store) ? Number(readFileSync(store, 'utf8')) : 0;
    remind.traits.press = () => {
      toggle();
      if (!isBuggy) writeFileSync(store, String(remind.traits.AXValue));
    };
    const name = new Field('AXTextField', [20, 84, 280, 22], { AXDescription: 'New item' });
    const add = () => {
      items.push([name.text, 0]);
      table.reload();
    };
    const window = new Window(
      'Packing',
      [200, 120, 420, 330],
      [
        button('Sort by weight', [20, 40, 130, 28], sort),
        button('Export', [160, 40, 90, 28], exportList),
        remind,
        button('Defaults', [310, 292, 90, 28], () => remind.traits.AXValue && remind.traits.press()),
        name,
        button('Add', [310, 80, 90, 28], add, { AXEnabled: () => !!name.text && !isBuggy }),
        new ScrollArea([20, 120, 380, 140], table),
        label(HINT, isBuggy ? 150 : 380),
        text(() => status, [20, 298, 280, 18]),
      ],
    );
    app.setMenus([]);
    app.show(window, name);
  },
};
