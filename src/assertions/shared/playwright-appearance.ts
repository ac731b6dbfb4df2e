// How an exported test judges an element's looks. It runs the same code in the page as Argus does.
import { readFileSync } from 'node:fs';
import { inPackage } from '../../system/paths.js';
import type { Described } from './appearance.js';
import type { AssertionWriter, PlaywrightCheck } from './definition.js';
import { appears, SEARCH_HELPERS, symptom, unless } from './playwright.js';

/** A file of the page script, which the build has copied. */
const pageSource = (name: string): string =>
  readFileSync(inPackage(`dist/page-source/${name}.ts`), 'utf8')
    .replace(/^\/\/.*\n+/, '')
    .replace(/^export /gm, '');

const NODES_HELPER = `type Judgement = { problem?: string; doubt?: string };

/** Runs in the page. A plain text is found by the element around it, which may be larger or hold more. */
function nodesOf(element: Element): Node[] {
  const OWN_ROLE = 'a, button, summary, h1, h2, h3, h4, h5, h6, td, th, li, form, nav, dialog, [role], [aria-label]';
  const textsIn = (node: Node): Node[] => node instanceof Text ? [node]
    : node instanceof Element && !node.matches(OWN_ROLE) && getComputedStyle(node).display === 'inline' ? [...node.childNodes].flatMap(textsIn) : [];
  const texts = [...element.childNodes].flatMap(textsIn).filter((text) => text.textContent?.trim());
  return element.matches(\`\${OWN_ROLE}, input, select, textarea\`) || texts.length === 0 ? [element] : texts;
}
`;

const VISIBILITY_HELPER = `async function visibilityOf(locator: Locator): Promise<Judgement> {
  const element = (await locator.elementHandle())!;
  let seen = await (await element.evaluateHandle(nodesOf)).evaluate(checkVisibility, undefined);
  // Each page around a frame may hide the same area.
  for (let frame = await element.ownerFrame(); seen.area && frame?.parentFrame(); frame = frame.parentFrame())
    seen = await (await (await frame.frameElement()).evaluateHandle((iframe) => [iframe])).evaluate(checkVisibility, seen.area);
  return seen;
}
`;

const CONTRAST_HELPER = `async function contrastOf(locator: Locator, atLeast: number): Promise<Judgement> {
  const nodes = await locator.evaluateHandle(nodesOf);
  const { groups } = await nodes.evaluate(paintText, {});
  let [low, high] = [Infinity, Infinity];
  try {
    for (let group = 0; group < groups; group++) {
      const screenshots: string[] = [];
      let doubt: string | undefined;
      for (const paint of ['black', 'white', 'transparent', 'solid']) {
        ({ doubt } = await nodes.evaluate(paintText, { group, paint }));
        screenshots.push((await locator.page().screenshot()).toString('base64'));
      }
      if (doubt === 'picture') return { doubt: 'has text that is drawn as a picture' };
      const ratio = await locator.page().evaluate(contrastIn, screenshots);
      if (ratio) [low, high] = [Math.min(low, ratio.low), Math.min(high, doubt ? 21 : ratio.high)];
    }
  } finally {
    await nodes.evaluate(paintText, {});
  }
  if (low === Infinity) return { doubt: 'has no text that shows' };
  if (low + 1e-6 >= atLeast) return {};
  return high < atLeast ? { problem: \`has a contrast of \${high.toFixed(2)}:1\` } : { doubt: \`has a contrast of \${low.toFixed(2)}:1 or more\` };
}
`;

type Exported = Described & { within: number };

/** `judge` is an expression for the `Judgement` of `found[0]`. */
function check(
  { of, within }: Exported,
  writer: AssertionWriter,
  { judge, failure, helpers }: { judge: string; failure: string; helpers: string[] },
): PlaywrightCheck {
  const lines = [
    'let found: Locator[] = [];',
    `const finds = async () => (found = (await Promise.all([${writer.targets()}].flat().map((one) => one.all()))).flat()).length > 0;`,
    `const isThere = ${appears(within)};`,
    ...unless('isThere', writer.guard({ isFailing: true })),
    `expect(isThere, ${symptom(`“${of}” is not there`)}).toBe(true);`,
    `expect(found.length, ${JSON.stringify(`Exactly one element has to match “${of}”.`)}).toBe(1);`,
    'let seen: Judgement = {};',
    `const holds = await eventually(${within}, async () => !(seen = await ${judge}).problem && !seen.doubt);`,
    ...unless('holds', writer.guard({ isFound: 'true' })),
    `expect(seen.doubt, ${JSON.stringify(`“${of}” cannot be measured.`)}).toBeUndefined();`,
    `expect(seen.problem, ${symptom(`“${of}” ${failure}`)}).toBeUndefined();`,
  ];
  return { lines, helpers: [...SEARCH_HELPERS, NODES_HELPER, ...helpers] };
}

export const visibilityCheck = (assertion: Exported, writer: AssertionWriter): PlaywrightCheck =>
  check(assertion, writer, {
    judge: 'visibilityOf(found[0])',
    failure: 'is not fully visible',
    helpers: [VISIBILITY_HELPER, pageSource('visibility')],
  });

export const contrastCheck = (assertion: Exported & { at_least: number }, writer: AssertionWriter): PlaywrightCheck =>
  check(assertion, writer, {
    judge: `contrastOf(found[0], ${assertion.at_least})`,
    failure: `has a contrast under ${assertion.at_least}:1`,
    helpers: [CONTRAST_HELPER, pageSource('contrast')],
  });
