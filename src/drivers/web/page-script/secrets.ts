// What a field's behaviour says about its content.
const SECRET_TOKEN = /(?:^|\s)(?:(?:current-|new-)?password|one-time-code|cc-number|cc-csc)(?:\s|$)/i;
// The other field names of the HTML standard.
const ORDINARY_TOKEN =
  /(?:^|\s)(?:(?:given-|additional-|family-|nick|user)?name|honorific-\w+|organization(?:-title)?|street-address|address-(?:line|level)\d|country(?:-name)?|postal-code|cc-(?:[a-z]+-)?name|cc-exp[a-z-]*|cc-type|transaction-\w+|language|bday[a-z-]*|sex|url|photo|tel[a-z-]*|email|impp)(?:\s|$)/i;
// Fonts that draw every character as a dot.
const MASKING_FONT = /^"?(?:text-security-|password|dotsfont)/i;
const MAX_BOX_LENGTH = 2;
const MAX_BOX_DEPTH = 3;

// Remembered, because "Show password" turns the field into a text field whose value is still secret.
const secure = new WeakSet<Element>();

const tokensOf = (element: Element): string => element.getAttribute('autocomplete') ?? '';

export const markSecure = (element: Element): void => void secure.add(element);

export function isSecure(element: Element): boolean {
  const isField = element.matches('input, textarea') || (element as HTMLElement).isContentEditable;
  if (isField && (behavesAsSecret(element) || boxesWith(element).some(behavesAsSecret))) secure.add(element);
  return secure.has(element);
}

/** The page says that it holds a name, an address or the like, whatever its label suggests. */
export const isOrdinary = (element: Element): boolean =>
  ORDINARY_TOKEN.test(tokensOf(element)) || element.matches('input:is([type=email], [type^=date], [type=time])');

function behavesAsSecret(field: Element): boolean {
  if (secure.has(field) || (field as HTMLInputElement).type === 'password' || SECRET_TOKEN.test(tokensOf(field)))
    return true;
  return isMasked(getComputedStyle(field));
}

export const isMasked = (style: CSSStyleDeclaration): boolean =>
  /disc|circle|square/.test(style.getPropertyValue('-webkit-text-security')) || MASKING_FONT.test(style.fontFamily);

const isBox = (element: Element): boolean =>
  element instanceof HTMLInputElement && element.maxLength > 0 && element.maxLength <= MAX_BOX_LENGTH;

/** Of a code with a box for each character, often only the first box has the token. */
function boxesWith(box: Element): Element[] {
  let row = isBox(box) ? box.parentElement : null;
  for (let depth = 0; row && depth < MAX_BOX_DEPTH; depth++, row = row.parentElement) {
    const inputs = [...row.querySelectorAll('input:not([type=hidden])')];
    if (inputs.length > 1) return inputs.every(isBox) ? inputs : [];
  }
  return [];
}
