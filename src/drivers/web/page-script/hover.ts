// Uses the page's style rules to find hidden controls that appear on hover.
export type Hiding = 'display' | 'visibility' | 'opacity';

const HIDDEN: Record<Hiding, string> = { display: 'none', visibility: 'hidden', opacity: '0' };
const ANYTHING = ':where(*)';

const cache = new WeakMap<CSSStyleSheet, { length: number; reveals: [Hiding, string][] }>();

export function showsOnHover(element: HTMLElement, hiding: Hiding): boolean {
  if (element.style?.getPropertyValue(hiding)) return false;
  const root = element.getRootNode() as Document;
  return [...root.styleSheets, ...root.adoptedStyleSheets].some((sheet) =>
    revealsIn(sheet).some(([property, selector]) => property === hiding && matches(element, selector)),
  );
}

function matches(element: Element, selector: string): boolean {
  try {
    return element.matches(selector);
  } catch {
    return false;
  }
}

function revealsIn(sheet: CSSStyleSheet): [Hiding, string][] {
  try {
    const { length } = sheet.cssRules;
    const cached = cache.get(sheet);
    if (cached?.length === length) return cached.reveals;
    const reveals = collect(sheet.cssRules, '');
    cache.set(sheet, { length, reveals });
    return reveals;
  } catch {
    // A sheet from another origin cannot be read.
    return [];
  }
}

function collect(rules: CSSRuleList, outer: string): [Hiding, string][] {
  return [...rules].flatMap((rule): [Hiding, string][] => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? revealsIn(rule.styleSheet) : [];
    if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) return [];
    const { selectorText, style, cssRules } = rule as Partial<CSSStyleRule>;
    const selector =
      selectorText === undefined ? outer : outer ? selectorText.replaceAll('&', `:is(${outer})`) : selectorText;
    const inner = cssRules ? collect(cssRules, selector) : [];
    if (!style || !/(?<!\\):hover/.test(selector)) return inner;
    // `.row:not(:hover) .tools` hides what `.row:hover .tools` would show.
    const isNegated = selector.includes(':not(:hover)');
    const hovered = selector.replace(/:not\(:hover\)|(?<!\\):hover/g, ANYTHING);
    const properties = (Object.keys(HIDDEN) as Hiding[]).filter((property) => {
      const value = style.getPropertyValue(property);
      return value !== '' && (value === HIDDEN[property]) === isNegated;
    });
    return [...inner, ...properties.map((property): [Hiding, string] => [property, hovered])];
  });
}
