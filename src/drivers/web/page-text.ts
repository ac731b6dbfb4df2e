import type { UiElement } from '../../tree/element.js';
import { tidy } from '../../tree/text.js';
import type { PageNode } from './page-api.js';

/** One frame's text. An editor draws its content as text of the page, and only its label tells whether that is secret. */
export class PageText {
  readonly elements: UiElement[] = [];
  readonly editors = new Map<UiElement, NonNullable<PageNode['drawn']>>();

  constructor(
    private text: string,
    private readonly isBlocked: boolean,
  ) {}

  get lines(): string[] {
    return this.isBlocked ? [] : this.text.split('\n').map(tidy).filter(Boolean);
  }

  withholdSecrets(): void {
    for (const [editor, { from, to, ids }] of this.editors) {
      if (editor.role !== 'password field') continue;
      if (this.text.slice(from, to).trim()) editor.withheld = true;
      this.text = this.text.slice(0, from) + ' '.repeat(to - from) + this.text.slice(to);
      const drawn = new Set(ids);
      for (const element of this.elements)
        if (drawn.has(element.id)) Object.assign(element, { role: 'text', name: '', aliases: [] });
    }
  }
}
