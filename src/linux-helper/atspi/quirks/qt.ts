import { bottom, right } from '../../../tree/geometry.js';
import { nameOf } from '../properties.js';
import type { Quirks } from './index.js';

export const qt: Quirks = {
  toolkit: 'qt',
  countsUtf16: true,
  // There is no role for a scroll area.
  everyWidgetClips: true,
  // The only sign of a closed submenu is a child that is not showing.
  omitsPopupState: true,
  isHidden(role, extents, { depth, view }) {
    if (!extents) return false;
    // A hidden column keeps its header and cells, with no width.
    if (role === 'table column header' || role === 'table cell') return extents.width === 0;
    // A dock behind another dock's tab is moved beyond the window's top left corner.
    return depth === 1 && view !== undefined && right(extents) <= view.x && bottom(extents) <= view.y;
  },
  // Rows that have scrolled behind the header are still reported there.
  isCellCovered: (cell, headers) => headers.some((header) => bottom(cell) <= bottom(header)),
  headersIgnoreScrolling: true,
  selectedOption: nameOf,
};
