import { createSnapshot } from '../../src/tree/element.js';

let lastId = 0;

/** `at` is [x, y, width, height]. */
export function element(role, name = '', { at, states = [], ...rest } = {}, children = []) {
  const frame = at && { x: at[0], y: at[1], width: at[2] ?? 80, height: at[3] ?? 20 };
  return { id: `e${++lastId}`, role, name, aliases: [], states: new Set(states), frame, children, ...rest };
}

export const windowWith = (...children) => createSnapshot([element('window', 'Main', {}, children)]);
