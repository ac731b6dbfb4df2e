import { contextLabels } from '../../../locator/grammar.js';
import { resolve } from '../../../locator/resolve.js';
import { isInDocument } from '../../../tree/element.js';
import { contains } from '../../../tree/geometry.js';
import { isExpander } from '../tree/atspi-roles.js';
import type { Quirks } from './index.js';

const ARROW_INSET = 8;

/** Also used for every other app that is built on ATK, such as GTK 2, Chromium and LibreOffice. */
export const gtk3: Quirks = {
  isSpinner: ({ role }) => role === 'animation',
  keepsCellTexts: true,
  // An expander is as wide as its window and as tall as its content, but only its arrow and title take clicks.
  clickPoints(element, part, _defaults, node) {
    if (!node || !isExpander(node) || isInDocument(element)) return undefined;
    const arrow = element.frame && { x: element.frame.x + ARROW_INSET, y: element.frame.y + ARROW_INSET };
    return arrow && contains(part, arrow) ? [arrow] : [];
  },
  noMatchHint(snapshot, description) {
    const isTab = (label: string): boolean =>
      resolve(snapshot, label, { exactOnly: true, accept: ({ role }) => role === 'tab' }).length > 0;
    if (!contextLabels(description).some(isTab)) return undefined;
    return 'GTK does not expose the buttons on a tab. Click the tab and use the menu or keys.';
  },
};
