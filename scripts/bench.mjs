// Every benchmark, or those named. One that misses a target fails the run, but stops no other.
import { run, succeeds } from './lib/run.mjs';

const named = process.argv.slice(2);
run([process.execPath, 'scripts/setup.mjs', 'bench']);
const results = (named.length > 0 ? named : ['seeded', 'screen', 'outlines', 'web', 'endurance', 'watching']).map(
  (name) => succeeds([process.execPath, `scripts/bench/${name}.mjs`]),
);
process.exitCode = results.includes(false) ? 1 : 0;
