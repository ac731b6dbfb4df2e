// Controls that show, but of which their toolkit tells nothing.

import { contextLabels } from '../../../locator/grammar.js';
import { resolve } from '../../../locator/resolve.js';
import { descendants, isBlankCell, type Snapshot } from '../../../tree/element.js';
import { rowText } from '../../../tree/neighbours.js';
import { quote } from '../../../tree/text.js';
import type { ScreenSnapshot } from './snapshot.js';

const MAX_EXAMPLE_LENGTH = 60;

/** To Qt, a cell that holds a checkbox or a dropdown is blank. It answers to its column's header, and its table says so. */
export function nameBlankCells({ elements }: Snapshot): void {
  for (const table of elements.filter(({ role }) => role === 'table' || role === 'list')) {
    const headers = table.children.filter(({ role, name }) => role === 'column header' && name);
    for (const cell of headers.length > 0 ? descendants(table).filter(isBlankCell) : []) {
      const header = headers.find(({ frame }) => frame && frame.x === cell.frame?.x);
      if (!header) continue;
      cell.aliases.push(header.name);
      const text = table.remark ? undefined : rowText(cell);
      if (text && text.name.length <= MAX_EXAMPLE_LENGTH)
        table.remark = `a blank cell may hold a control: describe it as cell ${quote(header.name)} near ${quote(text.name)}`;
    }
  }
}

/** The way to such a control, if that is what a description that fits nothing was after. */
export function wayToUntold(snapshot: ScreenSnapshot, description: string): string | undefined {
  if (snapshot.toolkit === 'qt' && resolve(snapshot, description, { accept: isBlankCell }).length > 0)
    return 'Qt does not tell of the field in a cell. Click the cell, and type with screen_keys or screen_type_at.';
  const contexts = contextLabels(description);
  const isTab = (label: string): boolean =>
    resolve(snapshot, label, { exactOnly: true, accept: ({ role }) => role === 'tab' }).length > 0;
  return snapshot.toolkit === 'atk' && contexts.some(isTab)
    ? 'GTK does not tell of the buttons on a tab. Click the tab and use the menu or keys, or use screen_click_at.'
    : undefined;
}
