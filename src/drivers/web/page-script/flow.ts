import { type Rect, union } from '../../../tree/geometry.js';
import { tidy } from '../../../tree/text.js';
import type { PageNode } from '../page-api.js';
import { hasWords } from './node-text.js';

export const boxOf = ({ x, y, width, height }: Rect): PageNode['box'] => [
  Math.round(x),
  Math.round(y),
  Math.round(width),
  Math.round(height),
];

interface Run {
  text: string;
  rect: Rect;
  isBlocked: boolean;
  parts: { id: string; text: string }[];
}

/** Collects a node's children. Adjacent inline text is merged into one node. */
export class Flow {
  private readonly nodes: PageNode[] = [];
  private run: Run | undefined;

  addText(id: string, text: string, rect: Rect, isBlocked: boolean): void {
    this.run ??= { text: '', rect, isBlocked, parts: [] };
    this.run.text += text;
    this.run.rect = union(this.run.rect, rect);
    this.run.parts.push({ id, text: tidy(text) });
  }

  addSpace(): void {
    if (this.run) this.run.text += ' ';
  }

  add(...nodes: PageNode[]): void {
    this.finish().push(...nodes);
  }

  finish(): PageNode[] {
    if (!this.run) return this.nodes;
    const { text, rect, isBlocked, parts } = this.run;
    this.run = undefined;
    // Drops separators, such as those between two links.
    if (/^[\s,.;:|·•]+$/.test(text) && this.nodes.length > 0) return this.nodes;
    const worded = parts.filter((part) => hasWords(part.text));
    const node: PageNode = { id: (worded[0] ?? parts[0])?.id ?? '', role: 'text', name: tidy(text), box: boxOf(rect) };
    if (parts.length > 1) node.parts = worded;
    if (isBlocked) node.states = ['blocked'];
    this.nodes.push(node);
    return this.nodes;
  }
}
