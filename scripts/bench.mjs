// Every benchmark, or those named. One that misses a target fails the run, but stops no other.
import { run, succeeds } from './lib/run.mjs';

const named = process.argv.slice(2);
run([process.execPath, 'scripts/setup.mjs', 'bench']);
const PARTS = ['seeded', 'verdicts', 'screen', 'outlines', 'web', 'one-core', 'endurance', 'watching'];
const results = (named.length > 0 ? named : PARTS).map((name) => {
  if (name !== 'one-core') return succeeds([process.execPath, `scripts/bench/${name}.mjs`]);
  console.log('\nThe journey again, with every process on one core:');
  return succeeds(['taskset', '--cpu-list', '0', process.execPath, 'scripts/bench/web.mjs', 'journey']);
});
process.exitCode = results.includes(false) ? 1 : 0;
