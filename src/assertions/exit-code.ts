import { describeExit, shellCodeOf } from '../drivers/exit.js';
import { whole } from '../system/lenient.js';
import { defineAssertion, failed, PASSED, within } from './shared/definition.js';

export const exitCode = defineAssertion({
  about: 'The program ends with this code. A signal counts as 128 plus its number.',
  needs: 'exitCode',
  short: 'code',
  fields: { code: whole(0, 255), within },
  words: ({ code }) => String(code),
  async evaluate({ code, within }, { driver, deadline, state }) {
    const exit = await driver.waitForExit?.(deadline, within * 1000);
    state.isExitExpected = true;
    if (exit && shellCodeOf(exit) === code) return PASSED;
    return failed(`The program ${exit ? describeExit(exit) : 'is still running'}.`);
  },
});
