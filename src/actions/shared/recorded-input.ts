import type { Call } from '../../locator/chain.js';
import type { Point } from '../../tree/geometry.js';
import type { Modifier } from './chords.js';

export const DIALOGS = 'dialog, [role=dialog], [role=alertdialog]';

export interface RowText {
  text: string;
  /** It is a text node beside others, and has no element to itself. */
  isNode?: boolean;
  /** The source of a pattern for it, where it holds a count or a time. */
  pattern?: string;
}

/** How a Playwright test finds an element again. */
export interface Locator {
  /** The selectors of the iframes around it, outermost first. */
  frames?: string[];
  /** The row or card that distinguishes it from identical elements. */
  row?: RowText & {
    selector: string;
    /** Further texts, where one is not enough. */
    more?: RowText[];
    /** Where no selector tells rows from what holds them: the way from the text to its row. */
    xpath?: string;
  };
  /** It is in a dialog, and one with its name behind that is another. */
  isInDialog?: boolean;
  by: 'testId' | 'role' | 'label' | 'placeholder' | 'text' | 'css';
  value: string;
  /** For `role`. */
  name?: string;
  /** Its place among those that still fit, where several do. */
  nth?: number;
  /** How many fitted. With fewer, that place may be another element's. */
  of?: number;
  /** The source of a pattern for its name or text, where that holds a count or a time. */
  pattern?: string;
  /** Its value is drawn over it, and takes its clicks. */
  isUnderValue?: boolean;
  /** Where in it to point, if not at its centre. */
  position?: Point;
}

/** One input to one element. An action may take several, as filling a form does. */
export interface RecordedInput {
  /** `part` types into one part of a date. `aim` only names an element, as for a drag. With `tabs`, `count` is how many more tabs there are than before. */
  verb:
    | 'click'
    | 'fill'
    | 'keys'
    | 'append'
    | 'paste'
    | 'select'
    | 'hover'
    | 'press'
    | 'slide'
    | 'part'
    | 'aim'
    | 'tabs';
  /** Absent where no selector can reach it, as in a closed shadow root. */
  locator?: Locator;
  value?: string;
  button?: string;
  count?: number;
  modifiers?: Modifier[];
  /** The element was not in the document until its list was scrolled. */
  wasUndrawn?: boolean;
  /** Where a drag ended, from the element's centre. */
  offset?: Point;
}

const textCall = ({ text, isNode, pattern }: RowText): Call =>
  pattern
    ? ['getByText', { pattern }]
    : isNode
      ? ['locator', `text=${JSON.stringify(text)}`]
      : ['getByText', text, { exact: true }];

export function rowCalls({ row }: Locator): Call[] {
  if (!row) return [];
  const has = (text: RowText): Call => ['filter', { has: { calls: [textCall(text)] } }];
  const own: Call[] = row.xpath
    ? [textCall(row), ['locator', `xpath=${row.xpath}`]]
    : [['locator', row.selector], has(row)];
  return [...own, ...(row.more ?? []).map(has)];
}

export function callsOf(locator: Locator): Call[] {
  const { by, value, name = '', nth, pattern } = locator;
  const calls: Record<Locator['by'], Call> = {
    testId: ['getByTestId', value],
    role: ['getByRole', value, pattern ? { name: { pattern } } : { name, exact: true }],
    label: pattern ? ['getByLabel', { pattern }] : ['getByLabel', value, { exact: true }],
    placeholder: ['getByPlaceholder', value, { exact: true }],
    text: textCall({ text: value, pattern }),
    css: ['locator', value],
  };
  const all = [...(locator.isInDialog ? [['locator', DIALOGS] as Call] : rowCalls(locator)), calls[by]];
  if (by !== 'role') all.push(['filter', { visible: true }]);
  return nth === undefined ? all : [...all, ['nth', nth]];
}
