import { afterAll, beforeAll, expect, test } from 'vitest';
import { ASSERTION_STEPS } from '../../../src/assertions/index.js';
import { DriverFactory } from '../../../src/drivers/factory.js';
import { Runner } from '../../../src/runner/runner.js';
import { parseStep } from '../../../src/steps/parse.js';
import { withDeadline } from '../../support/fake-driver.js';
import { fixture } from '../../support/host.js';

const factory = new DriverFactory({ desktop: 'private', fileRoots: [], maxErrors: 10 }, (text) => text);
let runner: Runner;
let supports: object;

beforeAll(async () => {
  const target = { platform: 'screen', app: fixture('labels.py'), args: [] };
  const driver = await withDeadline((deadline) => factory.open(target, true, deadline));
  [runner, supports] = [new Runner(driver), driver.supports];
});
afterAll(() => factory.desktop.close());

test.each([
  ['fully_visible', 'Plain and complete', /^passed/],
  ['fully_visible', 'Loading, please wait…', /^passed/],
  ['fully_visible', 'A long sentence that wraps over several lines of the window', /^passed/],
  ['fully_visible', 'Version 1.2.3 of iii.i.i: äöü!!!', /^passed/],
  ['fully_visible', 'Send this message now', /^inconclusive/],
  ['fully_visible', 'Your changes could not be saved to disk', /^failed.*ellipsis/],
  ['fully_visible', 'Quarterly report for the northern region', /^failed.*ellipsis/],
  ['fully_visible', 'Pictures from the summer holiday in Norway', /^failed.*ellipsis/],
  ['fully_visible', 'Download all selected attachments', /^failed.*ellipsis/],
  ['fully_visible', 'Не удалось сохранить изменения на диск', /^failed.*ellipsis/],
  ['fully_visible', 'Delivery is expected on Thursday morning', /^failed.*edge of its container/],
  ['fully_visible', 'Hidden total', /^failed.*covered by the button "Accept cookies"/],
  ['contrast', 'Plain and complete', /^passed/],
  ['contrast', 'Accept cookies', /^passed/],
  ['contrast', 'Pale small print', /^failed.*between 1\.\d+:1 and 1\.\d+:1/],
  ['fully_visible', 'Far down the list', /^passed/],
])('%s of %j in a GTK app', async (kind, of, expected) => {
  const assertion = parseStep(ASSERTION_STEPS, { [kind]: { of, within: 0 } }, supports);
  const { outcome, message } = await withDeadline((deadline) => runner.check(assertion, deadline));
  expect(`${outcome} ${message}`).toMatch(expected);
});
