// Checks real output against the published schemas, and against what its consumers ask beyond them.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { TOOLS } from '../../scripts/lib/run.mjs';

const inLibrary = createRequire(createRequire(import.meta.url).resolve('@microsoft/jest-sarif'));
const ajv = new (inLibrary('ajv'))({ schemaId: 'auto' }).addMetaSchema(
  inLibrary('ajv/lib/refs/json-schema-draft-04.json'),
);
const isSarif = ajv.compile(inLibrary('./schemas/sarif-2.1.0-rtm.5.json'));

/** GitHub also needs a relative path, a line, and its own kind of fingerprint. */
export function sarifProblems(sarif) {
  if (!isSarif(sarif)) return isSarif.errors.map(({ dataPath, message }) => `${dataPath} ${message}`);
  const { results } = sarif.runs[0];
  const hashes = results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);
  return results.flatMap(({ locations: [{ physicalLocation }] }, index) =>
    [
      /^\/|:|^\.\./.test(physicalLocation.artifactLocation.uri) && 'the path is not relative',
      !(physicalLocation.region?.startLine >= 1) && 'there is no line',
      (!hashes[index] || hashes.indexOf(hashes[index]) < index) && 'the fingerprint is missing or repeated',
    ].filter(Boolean),
  );
}

/** By Jenkins's schema. Its JUnit plugin also needs a test case. */
export function junitProblems(path) {
  const schema = `${TOOLS}/junit/package/test/resources/jenkins-junit.xsd`;
  // Jenkins reads the message of a skipped test, which only later versions of the schema list.
  const input = readFileSync(path, 'utf8').replace(/<skipped message="[^"]*"/g, '<skipped');
  const { status, stderr } = spawnSync('xmllint', ['--noout', '--schema', schema, '-'], { input });
  return [status !== 0 && String(stderr), !input.includes('<testcase ') && 'there is no test case'].filter(Boolean);
}
