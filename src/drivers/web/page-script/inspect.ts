import { clip } from '../../../tree/text.js';
import { ancestorsOf, rectOf } from './dom.js';
import { boxOf } from './flow.js';
import { elementOf } from './handles.js';
import { isMasked } from './secrets.js';

const MAX_MARKUP_LENGTH = 1500;
const VOID_TAGS = ['br', 'col', 'embed', 'hr', 'img', 'input', 'source', 'wbr'];
const STYLES =
  'display position color background-color font-size font-weight text-decoration-line opacity cursor overflow z-index'.split(
    ' ',
  );

export const isTruncated = (element: HTMLElement): boolean => {
  const { overflowX, overflowY } = getComputedStyle(element);
  return (
    (/hidden|clip/.test(overflowX) && element.scrollWidth > element.clientWidth + 1) ||
    (/hidden|clip/.test(overflowY) && element.scrollHeight > element.clientHeight + 2)
  );
};

/** Frameworks mirror what was typed into `value`, and data attributes carry tokens. */
const attributesOf = (element: Element): [string, string][] =>
  [...element.attributes]
    .filter(({ name }) => name !== 'value' && (!name.startsWith('data-') || name.startsWith('data-test')))
    .slice(0, 30)
    .map(({ name, value }) => [name, clip(value, 200)]);

// An `&` stays as it is, so that a token in an address is still recognized and redacted.
const escaped = (text: string): string => text.replace(/[<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Its HTML, without what is hidden or masked and without the contents of fields. */
function markupOf(element: Element): string {
  const { localName: tag } = element;
  const start = `<${[tag, ...attributesOf(element).map(([name, value]) => `${name}="${escaped(value)}"`)].join(' ')}>`;
  if (VOID_TAGS.includes(tag)) return start;
  const isField = tag === 'textarea' || (element as HTMLElement).isContentEditable;
  let content = '';
  for (const child of isField || isMasked(getComputedStyle(element)) ? [] : element.childNodes) {
    if (content.length > MAX_MARKUP_LENGTH) break;
    if (child.nodeType === Node.TEXT_NODE) content += escaped(child.textContent ?? '').replace(/\s+/g, ' ');
    else if ((child as Element).checkVisibility?.({ visibilityProperty: true })) content += markupOf(child as Element);
  }
  return `${start}${content}</${tag}>`;
}

export function inspect(id: string): Record<string, unknown> | undefined {
  const element = elementOf(id);
  if (!element) return undefined;
  const style = getComputedStyle(element);
  const [x, y, width, height] = boxOf(rectOf(element));
  return {
    tag: element.localName,
    box: { x, y, width, height },
    attributes: Object.fromEntries(attributesOf(element)),
    markup: clip(markupOf(element), MAX_MARKUP_LENGTH),
    styles: Object.fromEntries(STYLES.map((name) => [name, style.getPropertyValue(name)])),
    contrast: contrastOf(element),
    truncated: isTruncated(element),
    validation: (element as HTMLInputElement).validationMessage || undefined,
  };
}

/** The WCAG contrast ratio. Undefined over an image or anything translucent, where styles cannot determine it. */
function contrastOf(element: HTMLElement): number | undefined {
  const styles = ancestorsOf(element).map((ancestor) => getComputedStyle(ancestor));
  const backdrop = styles.find(
    ({ backgroundColor, backgroundImage }) => backgroundColor !== 'rgba(0, 0, 0, 0)' || backgroundImage !== 'none',
  );
  const isOverUnknown = backdrop ? backdrop.backgroundImage !== 'none' : styles[0]?.colorScheme.includes('dark');
  if (isOverUnknown || styles.some(({ opacity }) => opacity !== '1')) return undefined;
  const text = luminance(styles[0]?.color ?? '');
  const background = luminance(backdrop?.backgroundColor ?? 'rgb(255, 255, 255)');
  if (text === undefined || background === undefined) return undefined;
  return Number(((Math.max(text, background) + 0.05) / (Math.min(text, background) + 0.05)).toFixed(2));
}

function luminance(colour: string): number | undefined {
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(colour)?.slice(1);
  const linear = (level: number): number => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  return channels?.reduce(
    (sum, channel, index) => sum + linear(Number(channel) / 255) * ([0.2126, 0.7152, 0.0722][index] ?? 0),
    0,
  );
}
