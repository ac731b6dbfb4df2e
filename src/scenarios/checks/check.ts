import { codeOf, endingOf, TerminalDriver } from '../../drivers/terminal/driver.js';
import { title } from '../../locator/describe.js';
import { resolve } from '../../locator/resolve.js';
import { findTarget } from '../../locator/target.js';
import type { Snapshot } from '../../tree/element.js';
import { natureOf } from '../../tree/roles.js';
import { clip, quote } from '../../tree/text.js';
import type { Assertion, AssertionOf } from '../format/assertions.js';
import { checkBaseline } from './baseline.js';
import { failed, type Judgement, lookUntil, PASSED, type Scene, untold } from './judgement.js';
import { checkPresence } from './presence.js';

export async function check(assertion: Assertion, scene: Scene, file: string, mayUpdate: boolean): Promise<Judgement> {
  const { surface } = scene.session;
  switch (assertion.kind) {
    case 'value':
      return checkValue(assertion, scene);
    case 'screenshot':
      return checkBaseline(assertion, scene, file, mayUpdate);
    case 'exit_code': {
      const { program } = surface as TerminalDriver;
      const exit = await scene.deadline.poll(assertion.withinS * 1000, 10, async () => program.exit);
      return exit && codeOf(exit) === assertion.code
        ? PASSED
        : failed(`The program ${exit ? endingOf(exit) : 'is still running'}.`);
    }
    case 'still_running':
      // A look at an app that has ended or hangs throws.
      await lookUntil(scene, assertion.withinS, () => false);
      if (surface instanceof TerminalDriver) surface.requireRunning();
      return PASSED;
    default:
      return checkPresence(assertion, scene);
  }
}

const comparable = (text: string): string => text.normalize('NFC').replace(/\r\n?/g, '\n').replace(/\n$/, '');

async function checkValue({ of, wanted, isWhole, withinS }: AssertionOf<'value'>, scene: Scene): Promise<Judgement> {
  const options = { wholeLabel: true, allowDisabled: true };
  const fits = (snapshot: Snapshot): boolean => {
    const [element, other] = resolve(snapshot, of, options);
    if (!element || other || element.role === 'password field' || (isWhole && element.valueCut)) return false;
    const held = element.value ?? (natureOf(element.role) === 'edit' ? '' : undefined);
    return (
      held !== undefined &&
      (isWhole ? comparable(held) === comparable(wanted) : comparable(held).includes(comparable(wanted)))
    );
  };
  const snapshot = await lookUntil(scene, withinS, fits);
  if (fits(snapshot)) return PASSED;
  if (snapshot.gaps[0] && resolve(snapshot, of, options).length === 0)
    return untold(`${quote(of)} was not seen, but not all could be read.`);
  const element = findTarget(snapshot, of, options);
  if (element.role === 'password field') return untold('A password field is never read.');
  if (element.valueCut) return untold(`The ${title(element)} holds too much to read whole.`);
  if (element.value === undefined && natureOf(element.role) !== 'edit')
    return failed(
      `The ${title(element)} has no value. Check a text with text_visible, and a state with element_exists.`,
    );
  return failed(`The ${title(element)} holds ${quote(clip(element.value ?? '', 300))}.`);
}

/** `text_visible "Saved"` */
export function assertionInWords(assertion: Assertion): string {
  const said = (text: string): string => quote(clip(text, 100));
  if (assertion.kind === 'value')
    return `value of ${said(assertion.of)} ${assertion.isWhole ? 'is' : 'contains'} ${said(assertion.wanted)}`;
  const subject =
    'text' in assertion
      ? said(assertion.text)
      : 'name' in assertion
        ? said(assertion.name)
        : 'code' in assertion
          ? assertion.code
          : undefined;
  return [assertion.kind, subject, 'state' in assertion ? assertion.state : undefined]
    .filter((part) => part !== undefined)
    .join(' ');
}
