import type { Snapshot } from '../tree/element.js';
import { rowOf } from '../tree/neighbours.js';
import { categoryOf, ITEM_NOUNS, isControl, KINDS } from '../tree/roles.js';
import { hasDrasticWord, hasNegation, isDestructiveLink } from './destructive.js';
import type { Query } from './grammar.js';
import { ofKind } from './kinds.js';
import { Labels } from './labels.js';
import { EXACT, type Pass, type ResolveOptions } from './search.js';

const PASSES: Pass[] = [
  EXACT,
  { target: 'exact', context: 'partial' },
  { target: 'otherKind', context: 'exact' },
  { target: 'otherKind', context: 'partial' },
  { target: 'partial', context: 'exact' },
  { target: 'partial', context: 'partial' },
];

/** From the most literal reading to the loosest. They are made one by one, as an outline's lines need only the first. */
export function* roundsFor(snapshot: Snapshot, parses: Query[], options: ResolveOptions): Generator<[Pass, Query[]]> {
  const namesItem = ({ kind = '' }: Query): boolean => ITEM_NOUNS.includes(kind);
  const plain = parses.filter((query) => !namesItem(query));
  for (const pass of options.exactOnly ? [EXACT] : PASSES)
    if (!options.wholeLabel || pass.target !== 'partial') yield [pass, plain];
  if (options.exactOnly) return;
  yield [EXACT, parses.filter(namesItem)];
  yield [EXACT, plain.flatMap(withAmpersand)];
  if (options.wholeLabel) return;
  yield [EXACT, plain.flatMap((query) => compounds(snapshot, query))];
  yield [{ target: 'exact', context: 'partial' }, plain.flatMap(withObject)];
}

/** People say "and" where a label has "&". */
const withAmpersand = (query: Query): Query[] =>
  query.label?.includes(' and ') ? [{ ...query, label: query.label.replaceAll(' and ', ' & ') }] : [];

/** "Lamp Buy button" as "Buy button near Lamp", where there are several "Buy" to choose from. */
function compounds(snapshot: Snapshot, query: Query): Query[] {
  const { label = '', kind, quoted, near, within } = query;
  const parts = quoted || near || within || hasNegation(label) ? [] : label.split(' ');
  const labels = Labels.of(snapshot);
  // "note field" is the one field in the row "note".
  const isRowName =
    kind && KINDS.get(kind)?.every((role) => categoryOf(role) === 'edit') && labels.named(label).some(rowOf);
  const inRow: Query[] =
    isRowName && parts.length > 0 ? [{ ...query, label: undefined, within: { label, kind: 'row', cost: 0 } }] : [];
  return inRow.concat(
    parts.slice(1).flatMap((_, at) => {
      const [context, own] = [parts.slice(0, at + 1).join(' '), parts.slice(at + 1).join(' ')];
      const twins = ofKind([...labels.named(own), ...labels.aliased(own)], kind).filter(
        ({ role }) => kind || isControl(role),
      );
      // Without a kind, only for what presses nothing.
      const isRepeated =
        twins.length > 1 && (kind || twins.every(({ role }) => categoryOf(role) === 'edit' || role === 'dropdown'));
      // In "CSV format radio", CSV is the radio's label and not its neighbour.
      const isOwnLabel = !!kind && ofKind(labels.named(context), kind).some(({ role }) => role === 'radio');
      return isRepeated && !isOwnLabel ? [{ ...query, label: own, near: { label: context, cost: 0 } }] : [];
    }),
  );
}

/** "Rescan Photos" as the button "Rescan" under the heading "Photos". What a risky verb acts on is never assumed. */
function withObject({ label = '', kind, quoted, near, within, ordinal }: Query): Query[] {
  const [verb = '', ...object] = label.split(' ');
  const isPlain = !quoted && !near && !within && !ordinal && (!kind || kind === 'button');
  if (!isPlain || isDestructiveLink(label) || hasDrasticWord(label) || hasNegation(label)) return [];
  const name = object.filter((word, at) => at < object.length - 1 || !ITEM_NOUNS.includes(word)).join(' ');
  return name ? [{ label: verb, kind: 'button', within: { label: name, cost: 0 }, isUnderHeading: true, cost: 0 }] : [];
}
