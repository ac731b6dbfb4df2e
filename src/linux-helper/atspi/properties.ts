import type { RawNode } from '../../drivers/desktop/protocol/methods.js';
import type { Rect } from '../../tree/geometry.js';
import { has, ROLE_NAMES, type StateSet } from './enums.js';
import type { Identity, Peer } from './peer.js';

export type Reference = [busName: string, path: string];
type Numbers = Pick<RawNode, 'minimum' | 'maximum' | 'number'>;
export type Props = Pick<
  RawNode,
  'name' | 'description' | 'placeholder' | 'value' | 'value_cut' | 'length' | 'label' | 'subrole' | keyof Numbers
>;

const LABELLED_BY = 2;
const MAX_VALUE_LENGTH = 100_000;
// GTK 3 puts what is scrolled out of view at the smallest 32-bit integer.
const MAX_COORDINATE = 1_000_000;

const roles = (names: string): Set<string> => new Set(names.split(', '));
const FIELDS = roles('text, entry, password text, spin button, editbar');
const LABELLED = roles('text, entry, password text, spin button, combo box, slider, list box, table, switch');
const WITH_TEXT = roles('text, entry, spin button, editbar, terminal, paragraph, table cell, status bar, icon');
const WITH_RANGE = roles('slider, spin button, progress bar, dial');
const WITH_NUMBER = roles('slider, spin button, progress bar, level bar, dial, scroll bar');

export async function identify(peer: Peer, path: string): Promise<Identity | undefined> {
  const known = peer.identities.get(path);
  if (known) return known;
  const [number, interfaces = []] = await Promise.all([
    peer.ask<number>(path, 'Accessible.GetRole'),
    peer.ask<string[]>(path, 'Accessible.GetInterfaces'),
  ]);
  if (number === undefined) return undefined;
  const role = ROLE_NAMES[number] ?? 'unknown';
  const identity = { role, interfaces: interfaces.map((name) => name.slice(name.lastIndexOf('.') + 1)) };
  // A field's role changes with its "show password" switch, so it is not cached.
  if (!FIELDS.has(role)) peer.identities.set(path, identity);
  return identity;
}

export const nameOf = (peer: Peer, path: string) => peer.property<string>(path, 'Accessible.Name');
export const statesOf = (peer: Peer, path: string) => peer.ask<StateSet>(path, 'Accessible.GetState');

/** Undefined if the element has no position. */
export async function extentsOf(peer: Peer, path: string): Promise<Rect | undefined> {
  const extents = await peer.ask<number[]>(path, 'Component.GetExtents', 'u', [peer.coordinates]);
  const [x = 0, y = 0, width = 0, height = 0] = extents ?? [];
  return extents && Math.abs(x) < MAX_COORDINATE ? { x, y, width, height } : undefined;
}

export async function childrenOf(peer: Peer, path: string): Promise<string[]> {
  const children = (await peer.ask<Reference[]>(path, 'Accessible.GetChildren')) ?? [];
  return children.flatMap((child) => peer.pathOf(child) ?? []);
}

/** Reads an element's properties, requesting only those that its role can have. */
export async function readProperties(peer: Peer, path: string, identity: Identity, states: StateSet): Promise<Props> {
  const { role } = identity;
  const [name, numbers, value, label, attributes] = await Promise.all([
    nameOf(peer, path),
    readNumbers(peer, path, identity),
    readValue(peer, path, identity, states),
    LABELLED.has(role) ? readLabel(peer, path) : undefined,
    FIELDS.has(role) || role === 'landmark'
      ? peer.ask<Record<string, string>>(path, 'Accessible.GetAttributes')
      : undefined,
  ]);
  const mayNeedTooltip = /button|box|tab$|image|icon|text|entry|slider/.test(role);
  const description = mayNeedTooltip ? await peer.property<string>(path, 'Accessible.Description') : undefined;
  return {
    name: name || undefined,
    description: description || undefined,
    placeholder: attributes?.['placeholder-text'] || attributes?.placeholder || undefined,
    subrole: attributes?.['xml-roles'],
    label,
    ...numbers,
    ...value,
  };
}

async function readNumbers(peer: Peer, path: string, { role, interfaces }: Identity): Promise<Numbers> {
  if (!interfaces.includes('Value') || !WITH_RANGE.has(role)) return {};
  const read = async (property: string): Promise<number | undefined> => {
    const number = await peer.property<number>(path, `Value.${property}`);
    return Number.isFinite(number) ? number : undefined;
  };
  const [minimum, maximum, number] = await Promise.all([
    read('MinimumValue'),
    read('MaximumValue'),
    role === 'spin button' ? read('CurrentValue') : undefined,
  ]);
  return { minimum, maximum, number };
}

async function readValue(peer: Peer, path: string, { role, interfaces }: Identity, states: StateSet): Promise<Props> {
  // GTK 4 would return a password in clear text, so it is never requested.
  if (role === 'password text') return { length: await peer.property<number>(path, 'Text.CharacterCount') };
  if (interfaces.includes('Text') && (WITH_TEXT.has(role) || has(states, 'editable'))) {
    // GTK 4 does not accept -1 for "to the end".
    const count = (await peer.property<number>(path, 'Text.CharacterCount')) ?? 0;
    const end = Math.min(count, MAX_VALUE_LENGTH);
    const value = count > 0 ? await peer.ask<string>(path, 'Text.GetText', 'ii', [0, end]) : '';
    if (count > end) return { value, value_cut: true };
    // GTK counts pictures and hidden text, and leaves them out of the text.
    const isWhole = value === undefined || count <= (peer.quirks.countsUtf16 ? value : [...value]).length;
    return { value, length: isWhole ? undefined : count };
  }
  if (role === 'combo box') return { value: await peer.quirks.selectedOption?.(peer, path) };
  if (!interfaces.includes('Value') || !WITH_NUMBER.has(role)) return {};
  const number = await peer.property<number>(path, 'Value.CurrentValue');
  return {
    value: number === undefined ? undefined : String(Number(number.toPrecision(role === 'progress bar' ? 3 : 12))),
  };
}

async function readLabel(peer: Peer, path: string): Promise<string | undefined> {
  const relations = await peer.ask<[number, Reference[]][]>(path, 'Accessible.GetRelationSet');
  const label = peer.pathOf(relations?.find(([type]) => type === LABELLED_BY)?.[1][0]);
  // Qt reports a group box as the label of everything inside it.
  if (!label || (await identify(peer, label))?.role === 'panel') return undefined;
  return (await nameOf(peer, label)) || undefined;
}
