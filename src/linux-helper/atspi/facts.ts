import type { RawNode } from '../../drivers/desktop/protocol/methods.js';
import type { Rect } from '../../tree/geometry.js';
import type { Identity, Peer } from './peer.js';
import { has, ROLE_NAMES, type StateSet } from './vocabulary.js';

export type Reference = [busName: string, path: string];
export type Facts = Pick<
  RawNode,
  'name' | 'description' | 'placeholder' | 'value' | 'value_cut' | 'length' | 'label' | 'subrole'
>;

const LABELLED_BY = 2;
const MAX_VALUE_LENGTH = 100_000;
// GTK 3 puts what is scrolled out of view at the smallest 32-bit integer.
const FARTHEST_COORDINATE = 1_000_000;

const roles = (names: string): Set<string> => new Set(names.split(', '));
const FIELDS = roles('text, entry, password text, spin button, editbar');
const LABELLED = roles('text, entry, password text, spin button, combo box, slider, list box, table, switch');
const WITH_TEXT = roles('text, entry, spin button, editbar, terminal, paragraph, table cell, status bar, icon');
const WITH_NUMBER = roles('slider, spin button, progress bar, level bar, dial, scroll bar');
const WITH_SUBROLE = roles('landmark');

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
  // A field's role follows its "show password" switch, and a button's its popup.
  if (!FIELDS.has(role)) peer.identities.set(path, identity);
  return identity;
}

/** Undefined for no place at all. */
export async function extentsOf(peer: Peer, path: string): Promise<Rect | undefined> {
  const extents = await peer.ask<number[]>(path, 'Component.GetExtents', 'u', [peer.coordinates]);
  const [x = 0, y = 0, width = 0, height = 0] = extents ?? [];
  return extents && Math.abs(x) < FARTHEST_COORDINATE ? { x, y, width, height } : undefined;
}

export async function childrenOf(peer: Peer, path: string): Promise<string[]> {
  const children = (await peer.ask<Reference[]>(path, 'Accessible.GetChildren')) ?? [];
  return children.flatMap((child) => peer.pathOf(child) ?? []);
}

/** What an element says about itself, asking only what its role can have. */
export async function readFacts(peer: Peer, path: string, identity: Identity, states: StateSet): Promise<Facts> {
  const { role } = identity;
  const [name, value, label, attributes] = await Promise.all([
    peer.property<string>(path, 'Accessible.Name'),
    readValue(peer, path, identity, states),
    LABELLED.has(role) ? readLabel(peer, path) : undefined,
    FIELDS.has(role) || WITH_SUBROLE.has(role)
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
    ...value,
  };
}

async function readValue(peer: Peer, path: string, { role, interfaces }: Identity, states: StateSet): Promise<Facts> {
  // GTK 4 would hand over a password in clear text, so it is never asked for.
  if (role === 'password text') return { length: await peer.property<number>(path, 'Text.CharacterCount') };
  if (interfaces.includes('Text') && (WITH_TEXT.has(role) || has(states, 'editable'))) {
    // GTK 4 takes no -1 for "to the end".
    const count = (await peer.property<number>(path, 'Text.CharacterCount')) ?? 0;
    const end = Math.min(count, MAX_VALUE_LENGTH);
    const value = count > 0 ? await peer.ask<string>(path, 'Text.GetText', 'ii', [0, end]) : '';
    return { value, value_cut: count > end || undefined };
  }
  if (role === 'combo box') return { value: await readChoice(peer, path) };
  if (!interfaces.includes('Value') || !WITH_NUMBER.has(role)) return {};
  const number = await peer.property<number>(path, 'Value.CurrentValue');
  return {
    value: number === undefined ? undefined : String(Number(number.toPrecision(role === 'progress bar' ? 3 : 12))),
  };
}

/** Qt gives the chosen option as the name. GTK 3 selects it in the box, and Chromium in the box's menu. */
async function readChoice(peer: Peer, path: string): Promise<string | undefined> {
  const nameOf = (of: string): Promise<string | undefined> => peer.property<string>(of, 'Accessible.Name');
  if (peer.toolkit !== 'atk') return peer.toolkit === 'qt' ? nameOf(path) : undefined;
  for (const list of [path, ...(await childrenOf(peer, path)).slice(0, 1)]) {
    if (!(await identify(peer, list))?.interfaces.includes('Selection')) continue;
    const chosen = peer.pathOf(await peer.ask<Reference>(list, 'Selection.GetSelectedChild', 'i', [0]));
    const name = chosen && (await nameOf(chosen));
    if (name) return name;
  }
  return undefined;
}

async function readLabel(peer: Peer, path: string): Promise<string | undefined> {
  const relations = await peer.ask<[number, Reference[]][]>(path, 'Accessible.GetRelationSet');
  const label = peer.pathOf(relations?.find(([type]) => type === LABELLED_BY)?.[1][0]);
  // Qt says that a group box labels everything inside it.
  if (!label || (await identify(peer, label))?.role === 'panel') return undefined;
  return (await peer.property<string>(label, 'Accessible.Name')) || undefined;
}
