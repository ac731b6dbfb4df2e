import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { z } from 'zod';
import { quoted } from '../actions/shared/fields.js';
import { Malformed } from '../steps/parse.js';
import { type AppFile, appFile } from '../system/app-files.js';
import { asText, yesOrNo } from '../system/lenient.js';
import { quote } from '../tree/text.js';
import { defineAssertion, failed, inconclusive, PASSED, type Result, within } from './shared/definition.js';
import { fingerprintOf } from './shared/fingerprint.js';
import { expectSoon } from './shared/playwright.js';

type Wanted = { path: string; contains?: string; exists?: boolean };

const text = (max: number): z.ZodString => z.string().min(1, 'must not be empty').max(max);
const withLineFeeds = (given: string): string => given.replaceAll('\r\n', '\n');

const conditionOf = ({ contains, exists }: Wanted): string =>
  contains === undefined ? (exists ? 'exists' : 'does not exist') : `contains ${quoted(contains)}`;

/** No message holds anything from the file. */
function resultOf({ path, contains, exists = true }: Wanted, found: AppFile): Result {
  if (found.exists !== exists) return failed(`${quote(path)} ${found.exists ? 'exists' : 'does not exist'}.`);
  if (!found.exists || contains === undefined) return PASSED;
  const bytes = found.read();
  if ('problem' in bytes) return inconclusive(`${quote(path)} ${bytes.problem}.`);
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const content = withLineFeeds(bytes.toString(isUtf16 ? 'utf16le' : 'utf8'));
  const fingerprint = fingerprintOf(content);
  if (content.normalize().includes(withLineFeeds(contains).normalize())) return { ...PASSED, fingerprint };
  // A PDF or an archive may hold the text in another form.
  if (!isUtf16 && (bytes.includes(0) || !isUtf8(bytes) || content.startsWith('%PDF-')))
    return inconclusive(`${quote(contains)} was not found, but ${quote(path)} is not plain text in UTF-8.`);
  return { ...failed(`${quote(path)} does not contain ${quote(contains)}.`), fingerprint };
}

export const file = defineAssertion({
  about:
    "The file exists, or does not, or contains exactly this text. It has to lie in an [approved folder](#files). `~` is the app's home.",
  needs: 'files',
  fields: {
    path: text(4096).regex(/^[^\0]*$/, 'must be a path'),
    contains: asText(text(10_000)).optional(),
    exists: yesOrNo.optional(),
    within,
  },
  fromFields(fields) {
    const { contains, exists } = fields;
    if (contains === undefined ? exists === undefined : exists === false)
      throw new Malformed('takes either contains or exists');
    return fields;
  },
  words: (wanted) => `${quoted(wanted.path)} ${conditionOf(wanted)}`,
  sentence: (wanted) => `The file ${quoted(wanted.path)} ${conditionOf(wanted)}`,
  subjects: ({ path, contains }) => [basename(path), ...(contains ? [contains] : [])],
  async evaluate(wanted, { driver, deadline, claim, state }) {
    const access = driver.fileAccess?.();
    if (!access) return inconclusive("The app's files are on another machine, where Argus cannot read them.");
    const look = (): Result => resultOf(wanted, appFile(wanted.path, access));
    const held = await deadline.poll(wanted.within * 1000, 100, async () => {
      const result = look();
      return result.outcome === 'passed' ? result : undefined;
    });
    const result = held ?? look();
    // Any misspelt path is missing.
    const isUnproven = claim && !claim.isConfirmed && state.actions.length === 0;
    if (result.outcome === 'failed' && isUnproven && !appFile(wanted.path, access).exists)
      return inconclusive(`${result.message} Give the steps that should write it.`);
    return result;
  },
  playwright(wanted) {
    const { path, contains, exists, within } = wanted;
    const content = `await fileText(${JSON.stringify(path)})`;
    const holds =
      contains === undefined
        ? `(${content}) ${exists ? '!==' : '==='} undefined`
        : `!!(${content})?.includes(${JSON.stringify(withLineFeeds(contains).normalize())})`;
    const wrong = contains === undefined ? (exists ? 'is missing' : 'exists') : `lacks “${contains}”`;
    return { helpers: [FILE_HELPER], lines: [expectSoon(holds, true, `the file “${path}” ${wrong}`, within)] };
  },
});

const FILE_HELPER = `/** Undefined if there is no such file. */
async function fileText(path: string): Promise<string | undefined> {
  const [fs, os] = [await import('node:fs'), await import('node:os')];
  const whole = path.replace(/^~(?=\\/|$)/, () => os.homedir());
  if (!fs.existsSync(whole)) return undefined;
  const bytes = fs.statSync(whole).isFile() ? fs.readFileSync(whole) : Buffer.alloc(0);
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8').replaceAll('\\r\\n', '\\n').normalize();
}
`;
