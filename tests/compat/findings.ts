// What the tests of stored web and desktop findings share.
import { inputsOf, newMachine, RECHECKED, withAny } from './released.js';

export const buggy = (...runs) => runs.map((run) => [run, 'STILL-PRESENT']);
export const fixed = (...runs) => runs.map((run) => [run, 'FIXED']);

/** The run's ledger beside the app or its fixed twin, and what the release found there while it was buggy. */
async function beside(run, status, { onTestFinished }) {
  const isBuggy = status === 'STILL-PRESENT';
  const machine = await newMachine(onTestFinished, { isBuggy });
  machine.loadLedger(run);
  const released = withAny(['generated_at', 'reason'], machine.json(`regressions/${run}.json`));
  return { machine, isBuggy, released, result: isBuggy ? status : 'NO-LONGER-REPRODUCES' };
}

export async function recheckByCommand([run, status], context) {
  const { machine, isBuggy, released, result } = await beside(run, status, context);
  const { exitCode, stdout, stderr } = await machine.regression(run);
  context.expect(exitCode, stdout + stderr).toBe(isBuggy ? 1 : 0);
  context.expect(machine.newest('regression'), stdout).toMatchObject({
    ...released,
    ...(!isBuggy && { summary: { still_present: 0, fixed: released.results.length, inconclusive: 0 } }),
    results: released.results.map((found) => ({ ...found, result, status })),
  });
}

export async function recheckByTool([run, status], context) {
  const { machine, released, result } = await beside(run, status, context);
  const argus = await machine.server(inputsOf(run));
  const { app } = RECHECKED[run];
  await (app
    ? machine.launch(argus, app)
    : argus.must('start_session', { url: machine.json(`reports/${run}.json`).url }));
  // One call takes as many as fit.
  for (let checked = 0; checked < released.results.length; )
    checked += Math.max(1, (await argus.must('regression_check')).data.results.length);
  await argus.must('end_session');
  const { verifications } = machine.newest('report');
  context
    .expect(verifications.slice(0, released.results.length), JSON.stringify(verifications))
    .toMatchObject(released.results.map(({ fingerprint, title }) => ({ fingerprint, title, result })));
}
