// Joins the trees of a page's frames into one snapshot.

import type { Frame } from 'playwright-core';
import { withoutUrlCredentials } from '../../secrets/redaction.js';
import type { Deadline } from '../../system/deadline.js';
import { hasCode } from '../../system/errors.js';
import { rightToLeft } from '../../tree/direction.js';
import { createSnapshot, type Snapshot, type UiElement } from '../../tree/element.js';
import { markSecretFields, nameByCaptions } from '../../tree/naming.js';
import { clip, quote } from '../../tree/text.js';
import { API, type Tab } from './browser/tab.js';
import { isContextLost } from './failures.js';
import { addIconMeanings } from './icon-meanings.js';
import type { PageNode, PageTree } from './page-api.js';
import { PageText } from './page-text.js';

const MAX_OPTIONS_SHOWN = 12;
const ADDRESS_HEAD = 30;
const ADDRESS_TAIL = 49;
const FRAME_TIMEOUT_MS = 2500;

export const LOOKS_DISABLED = 'looks disabled';

/** A frame, and the iframes that lead to it. */
export interface Host {
  frame: Frame;
  version: number;
  outer?: { host: Host; iframeId: string };
}

export interface WebSnapshot extends Snapshot {
  url: string;
  tab: Tab;
  hosts: Map<UiElement, Host>;
  parts: Map<UiElement, NonNullable<PageNode['parts']>>;
}

export interface ReadOptions {
  mark?: boolean;
}

type Origin = NonNullable<PageNode['portal']>;

const iframeIds = new WeakMap<Frame, string>();

export async function readSnapshot(tab: Tab, deadline: Deadline, options: ReadOptions): Promise<WebSnapshot> {
  const reading = new Reading(tab, deadline, options);
  const frame = tab.page.mainFrame();
  const tree = await tab.ask(frame, deadline, 'read', options);
  const root = await reading.build(tree, { frame, version: tree.version }, { x: 0, y: 0, scale: 1 }, false);
  const snapshot = createSnapshot([root], reading.gaps);
  nameByCaptions(snapshot);
  for (const [element, hint] of reading.hints) {
    if (/[\p{L}\p{N}]/u.test(element.name)) element.aliases.push(hint);
    else nameByHint(element, hint);
  }
  addIconMeanings(snapshot, reading.hints);
  markSecretFields(snapshot);
  const { hosts, parts, texts } = reading;
  for (const text of texts) text.withholdSecrets();
  return {
    ...snapshot,
    url: tab.failure?.url ?? tab.page.url(),
    lines: texts.flatMap(({ lines }) => lines),
    tab,
    hosts,
    parts,
  };
}

/** A button's tooltip was written for people, and its hint for code. */
function nameByHint(element: UiElement, hint: string): void {
  const tooltip = element.role === 'button' ? element.aliases.find((alias) => /\p{L}{2}/u.test(alias)) : undefined;
  const labels = [element.name, ...element.aliases, hint];
  element.name = tooltip ?? hint;
  element.aliases = labels.filter((label) => label && label !== element.name);
}

class Reading {
  readonly hosts: WebSnapshot['hosts'] = new Map();
  readonly parts: WebSnapshot['parts'] = new Map();
  readonly hints = new Map<UiElement, string>();
  readonly gaps: string[] = [];
  readonly texts: PageText[] = [];

  constructor(
    private readonly tab: Tab,
    private readonly deadline: Deadline,
    private readonly options: ReadOptions,
  ) {}

  async build(tree: PageTree, host: Host, origin: Origin, isBlocked: boolean): Promise<UiElement> {
    const portals: [UiElement, Origin][] = [];
    const text = new PageText(tree.text, isBlocked);
    this.texts.push(text);
    const convert = (node: PageNode): UiElement => {
      const { id, role, name, aliases = [], value, valueCut, states, box, children = [], portal, parts, hint } = node;
      const { x, y, scale } = origin;
      const frame = { x: x + box[0] * scale, y: y + box[1] * scale, width: box[2] * scale, height: box[3] * scale };
      const element: UiElement = {
        id,
        role,
        name,
        aliases,
        value,
        valueCut,
        states: new Set(states),
        frame,
        remark: remarkOn(node),
        href: node.href,
        underOverlay: node.underOverlay,
        children: children.map(convert),
      };
      if (isBlocked) element.states.add('blocked');
      if (node.rtl) rightToLeft.add(element);
      this.hosts.set(element, host);
      text.elements.push(element);
      if (node.drawn) text.editors.set(element, node.drawn);
      if (hint) this.hints.set(element, hint);
      if (parts) this.parts.set(element, parts);
      if (parts) aliases.push(...parts.map((part) => part.text));
      if (portal)
        portals.push([element, { x: x + portal.x * scale, y: y + portal.y * scale, scale: scale * portal.scale }]);
      return element;
    };
    const root = convert(tree.root);
    if (tree.tooDeep) this.gaps.push('Part of the page is nested too deeply to read.');
    await Promise.all(portals.map(([iframe, inner]) => this.enter(iframe, host, inner)));
    return root;
  }

  /** One frame that hangs is a hole in the page, not the end of the call. */
  private async enter(iframe: UiElement, outer: Host, origin: Origin): Promise<void> {
    const read = async (): Promise<[Frame, PageTree] | undefined> => {
      const frame = await this.frameOf(iframe, outer.frame);
      return frame?.url() ? [frame, await this.tab.ask(frame, this.deadline, 'read', this.options)] : undefined;
    };
    const found = await this.deadline.atMost(FRAME_TIMEOUT_MS, read()).catch((error: unknown) => {
      if (!isContextLost(error) && !hasCode(error, 'app_not_responding')) throw error;
    });
    if (!found) {
      this.gaps.push(
        `The frame ${quote(clip(iframe.name, 60))} has not loaded or does not answer, so its content is missing.`,
      );
      return;
    }
    const [frame, tree] = found;
    const root = await this.build(
      tree,
      { frame, version: tree.version, outer: { host: outer, iframeId: iframe.id } },
      origin,
      iframe.states.has('blocked'),
    );
    iframe.children = root.children;
    iframe.name ||= root.name;
  }

  private async frameOf({ id }: UiElement, parent: Frame): Promise<Frame | undefined> {
    for (const child of parent.childFrames()) {
      if (!iframeIds.has(child) && !child.isDetached()) {
        const handle = await child.frameElement();
        iframeIds.set(
          child,
          await handle.evaluate(new Function('element', `return ${API}.idOf(element)`) as () => string),
        );
        void handle.dispose().catch(() => {});
      }
      if (iframeIds.get(child) === id) return child;
    }
    return undefined;
  }
}

/** An app's links differ at their ends. Credentials go first, as the cut could take the name that they are known by. */
function shortAddress(href: string): string {
  const whole = withoutUrlCredentials(href);
  if (whole.length <= ADDRESS_HEAD + ADDRESS_TAIL + 1) return whole;
  return `${whole.slice(0, ADDRESS_HEAD)}…${whole.slice(-ADDRESS_TAIL)}`;
}

function remarkOn({ href, options, looksDisabled }: PageNode): string | undefined {
  if (looksDisabled) return LOOKS_DISABLED;
  if (href) return `to ${quote(shortAddress(href))}`;
  if (!options) return undefined;
  const shown = options.slice(0, MAX_OPTIONS_SHOWN).map((option) => quote(clip(option, 60)));
  return `options ${shown.join(' ')}${options.length > shown.length ? ' …' : ''}`;
}
