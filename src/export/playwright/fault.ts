// The part of an exported test that runs under a fault.
import { definitionOf } from '../../actions/index.js';
import { subjectsOf } from '../../assertions/index.js';
import { FAILURE, MAX_MESSAGE_LENGTH } from '../../assertions/shared/messages.js';
import { indented } from '../../assertions/shared/playwright.js';
import { SAVE_GRACE_MS } from '../../drivers/driver.js';
import { type CheckStep, isActionStep } from '../../ledger/receipts.js';
import { type ActionWriter, literal } from './actions.js';

const MESSAGES_HELPER = `/** Watches for messages that are new, and that a save without a fault does not bring up. */
async function watchMessages(page: Page, usual: string[]): Promise<(dialogs: string[]) => Promise<string[]>> {
  const plain = (text: string) => text.toLowerCase().replace(/\\d+/g, '#').replace(/\\s+/g, '');
  const read = (more: string) => page.evaluate((holders) => [
    ...Array.from(document.querySelectorAll<HTMLElement>(holders), (holder) => {
      const labels = Array.from(holder.querySelectorAll<HTMLElement>('button, a'), ({ innerText }) => innerText);
      return holder.checkVisibility() ? labels.reduce((text, label) => text.replace(label, ''), holder.innerText) : '';
    }),
    ...document.body.innerText.split('\\n').filter((line) => line.length <= ${MAX_MESSAGE_LENGTH} && ${FAILURE}.test(line)),
  ], \`[role=alert], [role=alertdialog], [role=dialog], dialog\${more}\`).catch(() => []);
  const known = ['', ...usual, ...(await read(', [role=status]'))].map(plain);
  const seen: string[] = [];
  const timer = setInterval(async () => seen.push(...(await read(''))), 200).unref();
  return async (dialogs) => {
    clearInterval(timer);
    return [...dialogs, ...seen, ...(await read(', [role=status]'))].filter((text) => !known.includes(plain(text)));
  };
}
`;

/** The lines of all steps. Those after a fault's first action stand for the success state, up to the next load. */
export function withFault(
  steps: CheckStep[],
  linesOf: (step: CheckStep, index: number) => string[],
  writer: ActionWriter,
): string[] {
  const between = (from: number, to?: number): string[] =>
    steps.slice(from, to).flatMap((step, index) => linesOf(step, from + index));
  const at = steps.findIndex((step) => isActionStep(step) && step.action.kind === 'fault');
  const step = steps[at];
  if (!step || !isActionStep(step) || step.action.kind !== 'fault') return between(0);
  const { name, usual = [], passes_if_reported: mayReport } = step.action;
  const load = steps.findIndex((one, index) => index > at && isActionStep(one) && definitionOf(one.action).loads);
  const end = load < 0 ? steps.length : load;
  const expected = steps.slice(at, end).flatMap((one) => (isActionStep(one) ? [] : subjectsOf(one.assertion)));
  if (mayReport) writer.use(MESSAGES_HELPER);
  const injection = between(0, at + 1);
  // A click waits for the page that it opens.
  const save = ['page.setDefaultTimeout(30_000);', ...between(at + 1, at + 2), 'await fault.held;', 'await settle();'];
  const success = between(at + 2, end);
  const ending = [
    '',
    ...writer.beforeLeaving(),
    'await fault.held;',
    'await fault.end();',
    ...(name === 'offline' ? [`await sleep(${SAVE_GRACE_MS}); // Time to send what it has queued.`] : []),
    "expect(fault.hasTakenEffect, 'The fault never took effect.').toBe(true);",
  ];
  if (!mayReport) return [...injection, ...save, ...success, ...ending, ...between(end)];
  return [
    ...injection,
    `const newMessages = await watchMessages(page, ${literal([...usual, ...expected])});`,
    ...save,
    '',
    'const claimsSuccess = await (async () => {',
    ...indented(success.slice(1)),
    '})().then(() => true, () => false);',
    ...ending,
    '// An app that reports the failure passes.',
    'if (!claimsSuccess || (await newMessages(fault.dialogs)).length > 0) return;',
    ...between(end, end + 1),
    "if (fault.dialogs.includes('')) return; // It warned against leaving.",
    ...between(end + 1),
  ];
}
