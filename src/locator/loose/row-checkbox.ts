// "The Ada checkbox" selects Ada's row, whatever other checkboxes are closer to her name.
import { descendants, isReachable, type Snapshot, type UiElement } from '../../tree/element.js';
import { rowOf } from '../../tree/neighbours.js';
import { selectsRow } from '../pick.js';
import { namesItsRow } from './items.js';
import { contentOf } from './terms.js';

/** For a description that has only the kind and a row's whole name. */
export function rowCheckbox(snapshot: Snapshot, description: string): UiElement | undefined {
  const terms = contentOf(description);
  const name = terms.filter((term) => term !== 'checkbox' && term !== 'row').join(' ');
  if (!name || !terms.includes('checkbox')) return undefined;
  const named = snapshot.elements.filter((one) => isReachable(one) && contentOf(one.name).join(' ') === name);
  const [row, ...others] = new Set(named.map(rowOf));
  const [box, other] = row && others.length === 0 && named.some(namesItsRow) ? descendants(row).filter(selectsRow) : [];
  return other ? undefined : box;
}
