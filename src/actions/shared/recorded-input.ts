import type { Call } from '../../locator/chain.js';
import type { Point } from '../../tree/geometry.js';

/** How a Playwright test finds an element again. */
export interface Locator {
  /** The selectors of the iframes around it, outermost first. */
  frames?: string[];
  /** The row or card that distinguishes it from identical elements, and a text that only that row has. */
  row?: { selector: string; text: string };
  by: 'testId' | 'role' | 'label' | 'placeholder' | 'text' | 'css';
  value: string;
  /** For `role`. */
  name?: string;
  /** Its place among those that still fit, where several do. */
  nth?: number;
  /** Where in it to point, if not at its centre. */
  position?: Point;
}

/** One input to one element. An action may take several, as filling a form does. */
export interface RecordedInput {
  /** `aim` only names an element, as for a drag. With `tabs`, `count` is how many more tabs there are than before. */
  verb: 'click' | 'fill' | 'keys' | 'append' | 'paste' | 'select' | 'hover' | 'press' | 'aim' | 'tabs';
  /** Absent where no selector can reach it, as in a closed shadow root. */
  locator?: Locator;
  value?: string;
  button?: string;
  count?: number;
}

export const rowCalls = ({ row }: Locator): Call[] =>
  row
    ? [
        ['locator', row.selector],
        ['filter', { has: { calls: [['getByText', row.text, { exact: true }]] } }],
      ]
    : [];

export function callsOf(locator: Locator): Call[] {
  const { by, value, name = '', nth } = locator;
  const calls: Record<Locator['by'], Call> = {
    testId: ['getByTestId', value],
    role: ['getByRole', value, { name, exact: true }],
    label: ['getByLabel', value, { exact: true }],
    placeholder: ['getByPlaceholder', value, { exact: true }],
    text: ['getByText', value, { exact: true }],
    css: ['locator', value],
  };
  const all = [...rowCalls(locator), calls[by]];
  if (by !== 'role') all.push(['filter', { visible: true }]);
  return nth === undefined ? all : [...all, ['nth', nth]];
}
