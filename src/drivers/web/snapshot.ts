// Joins the trees of a page's frames into one snapshot.

import type { Frame } from 'playwright-core';
import { withoutQueryTokens, withoutUrlCredentials } from '../../secrets/redaction.js';
import type { Deadline } from '../../system/deadline.js';
import { hasCode } from '../../system/errors.js';
import { createSnapshot, type Snapshot, type UiElement } from '../../tree/element.js';
import { nameByCaptions } from '../../tree/naming.js';
import type { SecretFields } from '../../tree/secret-fields.js';
import { clip, normalize, quote, tidy } from '../../tree/text.js';
import { API, type Tab } from './browser/tab.js';
import { isContextLost } from './failures.js';
import { addIconMeanings } from './icon-meanings.js';
import type { PageNode, PageSigns, PageTree } from './page-api.js';
import { addStructure } from './structure.js';

const MAX_OPTIONS_SHOWN = 12;
const MAX_PLACEHOLDER_LENGTH = 80;
const URL_HEAD_LENGTH = 30;
const URL_TAIL_LENGTH = 49;
const FRAME_TIMEOUT_MS = 2500;
// A framework numbers these as it renders, so they say nothing and may differ on the next load.
const GENERATED_ID =
  /[«:]r[\da-z]+[»:]|^r [\da-z]+$|\b(?:downshift|ember|ext comp|mui|rc select|react select|ui id) ?\d|^\d+(?:\.\d+){2,}$|[\da-f]{8}(?: [\da-f]{4}){3} /;

/** A frame, and the iframes that lead to it. */
export interface Host {
  frame: Frame;
  version: number;
  outer?: { host: Host; iframeId: string };
}

export interface WebSnapshot extends Snapshot {
  url: string;
  tab: Tab;
  /** Those that have come up since the action began, whether or not they still show. */
  messages: string[];
  hosts: Map<UiElement, Host>;
  parts: Map<UiElement, NonNullable<PageNode['parts']>>;
}

export interface ReadOptions {
  mark?: boolean;
  /** Also reads each element's `markup`. */
  markup?: boolean;
}

type Origin = NonNullable<PageNode['frameOrigin']>;

interface FrameText {
  text: string;
  isBlocked: boolean;
  elements: UiElement[];
  editors: Map<UiElement, NonNullable<PageNode['drawn']>>;
}

const iframeIds = new WeakMap<Frame, string>();

export async function readSnapshot(
  tab: Tab,
  secretFields: SecretFields,
  deadline: Deadline,
  options: ReadOptions,
): Promise<WebSnapshot> {
  const reader = new SnapshotReader(tab, deadline, options);
  const frame = tab.page.mainFrame();
  const tree = await tab.ask(frame, deadline, 'read', options);
  const root = await reader.build(tree, { frame, version: tree.version }, { x: 0, y: 0, scale: 1 }, false);
  const snapshot = createSnapshot([root], reader.gaps);
  nameByCaptions(snapshot);
  for (const [element, hint] of reader.hints) {
    if (/[\p{L}\p{N}]/u.test(element.name) || GENERATED_ID.test(hint)) element.aliases.push(hint);
    else nameByHint(element, hint);
  }
  addIconMeanings(snapshot, reader.hints);
  addStructure(snapshot, reader.boxes);
  for (const [field, placeholder] of reader.placeholders)
    if (normalize(placeholder) !== normalize(field.name) && /\p{L}/u.test(placeholder))
      field.remark ??= `placeholder ${quote(clip(placeholder, MAX_PLACEHOLDER_LENGTH))}`;
  secretFields.mark(snapshot, tab.page.url().replace(/[?#].*/, ''));
  const { hosts, parts, texts } = reader;
  const lines = texts.flatMap(linesWithoutSecrets);
  const { dataVersion } = tree;
  const { asksToSignIn, language } = tree.signs;
  const signs = { busy: reader.signs.flatMap(({ busy }) => busy), asksToSignIn, language };
  for (const { denied } of reader.signs) for (const name of denied) tab.onDenied(name);
  const messages = reader.signs.flatMap((own) => own.messages);
  return {
    ...snapshot,
    ...signs,
    messages,
    url: tab.failure?.url ?? tab.page.url(),
    lines,
    dataVersion,
    tab,
    hosts,
    parts,
  };
}

/** A code editor draws its content as page text. If it is a secret field, that text and its elements are blanked. */
function linesWithoutSecrets({ text: whole, isBlocked, elements, editors }: FrameText): string[] {
  let text = whole;
  for (const [editor, { from, to, ids }] of editors) {
    if (editor.role !== 'password field') continue;
    if (text.slice(from, to).trim()) editor.withheld = true;
    text = text.slice(0, from) + ' '.repeat(to - from) + text.slice(to);
    const drawn = new Set(ids);
    for (const element of elements)
      if (drawn.has(element.id)) Object.assign(element, { role: 'text', name: '', aliases: [] });
  }
  return isBlocked ? [] : text.split('\n').map(tidy).filter(Boolean);
}

/** Prefers a button's tooltip, which was written for users, to its hint, which comes from code. */
function nameByHint(element: UiElement, hint: string): void {
  const tooltip = element.role === 'button' ? element.aliases.find((alias) => /\p{L}{2}/u.test(alias)) : undefined;
  const labels = [element.name, ...element.aliases, hint];
  [element.name, element.isNamedByCode] = [tooltip ?? hint, !tooltip];
  element.aliases = labels.filter((label) => label && label !== element.name);
}

class SnapshotReader {
  readonly hosts: WebSnapshot['hosts'] = new Map();
  readonly parts: WebSnapshot['parts'] = new Map();
  readonly hints = new Map<UiElement, string>();
  readonly boxes = new Set<UiElement>();
  readonly placeholders = new Map<UiElement, string>();
  readonly gaps: string[] = [];
  readonly texts: FrameText[] = [];
  readonly signs: PageSigns[] = [];

  constructor(
    private readonly tab: Tab,
    private readonly deadline: Deadline,
    private readonly options: ReadOptions,
  ) {}

  async build(tree: PageTree, host: Host, origin: Origin, isBlocked: boolean): Promise<UiElement> {
    const iframes: [UiElement, Origin][] = [];
    const text: FrameText = { text: tree.text, isBlocked, elements: [], editors: new Map() };
    this.texts.push(text);
    this.signs.push(tree.signs);
    const convert = (node: PageNode): UiElement => {
      const {
        id,
        role,
        name,
        aliases = [],
        value,
        valueCut,
        states,
        box,
        children = [],
        frameOrigin,
        parts,
        hint,
      } = node;
      const { x, y, scale } = origin;
      const frame = { x: x + box[0] * scale, y: y + box[1] * scale, width: box[2] * scale, height: box[3] * scale };
      const element: UiElement = {
        id,
        role: node.secure ? 'password field' : role,
        multiline: node.secure && role === 'text area',
        isOrdinary: node.ordinary,
        name,
        aliases,
        value,
        valueCut,
        states: new Set(states),
        frame,
        remark: remarkOn(node),
        href: node.href,
        range: node.range,
        isSummary: node.isSummary,
        drawnAs: node.drawnAs,
        isInClosedMenu: node.isInClosedMenu,
        isHeader: node.isHeader,
        keywords: node.keywords,
        markup: node.markup,
        underOverlay: node.underOverlay,
        rightToLeft: node.rtl,
        looksDisabled: node.looksDisabled,
        runsScript: node.runsScript,
        isSearch: node.isSearch,
        isNativeSelect: node.options !== undefined,
        children: children.map(convert),
      };
      if (isBlocked) element.states.add('blocked');
      this.hosts.set(element, host);
      text.elements.push(element);
      if (node.drawn) text.editors.set(element, node.drawn);
      if (node.isBoxed) this.boxes.add(element);
      if (node.placeholder) this.placeholders.set(element, node.placeholder);
      if (hint) this.hints.set(element, hint);
      if (parts) this.parts.set(element, parts);
      if (parts) aliases.push(...parts.map((part) => part.text));
      if (frameOrigin)
        iframes.push([
          element,
          { x: x + frameOrigin.x * scale, y: y + frameOrigin.y * scale, scale: scale * frameOrigin.scale },
        ]);
      return element;
    };
    const root = convert(tree.root);
    if (tree.tooDeep) this.gaps.push('Part of the page is nested too deeply to read.');
    await Promise.all(iframes.map(([iframe, inner]) => this.enter(iframe, host, inner)));
    return root;
  }

  /** A frame that hangs is reported as a gap, and does not fail the call. */
  private async enter(iframe: UiElement, outer: Host, origin: Origin): Promise<void> {
    const read = async (): Promise<[Frame, PageTree] | undefined> => {
      const frame = await this.frameOf(iframe, outer.frame);
      return frame?.url() ? [frame, await this.tab.ask(frame, this.deadline, 'read', this.options)] : undefined;
    };
    const found = await this.deadline.waitUpTo(FRAME_TIMEOUT_MS, read()).catch((error: unknown) => {
      if (!isContextLost(error) && !hasCode(error, 'app_not_responding')) throw error;
    });
    if (!found) {
      this.gaps.push(
        `The frame ${quote(clip(iframe.name, 60))} has not loaded or does not answer, so its content is missing.`,
      );
      return;
    }
    const [frame, tree] = found;
    const host = { frame, version: tree.version, outer: { host: outer, iframeId: iframe.id } };
    const root = await this.build(tree, host, origin, iframe.states.has('blocked'));
    iframe.children = root.children;
    iframe.name ||= root.name;
  }

  private async frameOf({ id }: UiElement, parent: Frame): Promise<Frame | undefined> {
    for (const child of parent.childFrames()) {
      if (!iframeIds.has(child) && !child.isDetached()) {
        const handle = await child.frameElement();
        const idOf = new Function('element', `return ${API}.idOf(element)`) as () => string;
        iframeIds.set(child, await handle.evaluate(idOf));
        void handle.dispose().catch(() => {});
      }
      if (iframeIds.get(child) === id) return child;
    }
    return undefined;
  }
}

/** Keeps the end, where an app's links differ. Redacts first, because the cut could remove a credential's name. */
function shortUrl(href: string): string {
  const whole = withoutQueryTokens(withoutUrlCredentials(href));
  if (whole.length <= URL_HEAD_LENGTH + URL_TAIL_LENGTH + 1) return whole;
  return `${whole.slice(0, URL_HEAD_LENGTH)}…${whole.slice(-URL_TAIL_LENGTH)}`;
}

function remarkOn({ href, options, looksDisabled }: PageNode): string | undefined {
  if (looksDisabled) return 'looks disabled';
  if (href) return `to ${quote(shortUrl(href))}`;
  if (!options) return undefined;
  const shown = options.slice(0, MAX_OPTIONS_SHOWN).map((option) => quote(clip(option, 60)));
  return `options ${shown.join(' ')}${options.length > shown.length ? ' …' : ''}`;
}
