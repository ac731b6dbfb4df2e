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
}

/** One input to one element. An action may take several, as filling a form does. */
export interface RecordedInput {
  verb: 'click' | 'fill' | 'keys' | 'select' | 'hover' | 'press';
  /** Absent where no selector can reach it, as in a closed shadow root. */
  locator?: Locator;
  value?: string;
  button?: string;
  count?: number;
}
