import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { externalDriver } from '../drivers/factory.js';
import { safeName } from '../ledger/capsules.js';
import { ATTACHMENT_KINDS, type Attachment } from '../ledger/records.js';
import { type Run, sha256Of } from '../ledger/run.js';
import { describeAttachment } from '../reports/wording.js';
import { ArgusError } from '../system/errors.js';
import { approvedFile } from '../system/file-roots.js';
import { makePrivateFolder, withStorageErrors, writeOrRemove } from '../system/files.js';
import { choice } from '../system/lenient.js';
import { quote } from '../tree/text.js';
import { brief, path, text } from './arguments.js';
import { startSession } from './sessions.js';
import { defineTool, recordTool, startTool } from './tool.js';

const MAX_FILE_BYTES = 100_000_000;
const count = z.int().min(0).max(10_000);

const start = defineTool({
  ...startTool,
  name: 'start_external_session',
  title: 'Keep the record for other tools',
  description:
    'Opens a run for something that you test with other tools, such as a game, a phone app or an API. Its findings are labelled attested: Argus does not check them.',
  profiles: ['advanced'],
  world: 'closed',
  input: z.object({ target: text(300).describe('What is tested.'), ...brief }),
  async handler({ target, ...about }, { workspace, deadline }) {
    const { data, notes } = await startSession(workspace, externalDriver(target), about, deadline);
    const heading = `Session started on ${quote(target)}. Keep what you do with attach_evidence, and defects with record_bug.`;
    return { message: [heading, ...notes].join('\n'), data: { ...data } };
  },
});

const attach = defineTool({
  ...recordTool,
  name: 'attach_evidence',
  title: 'Attach outside evidence',
  description:
    'Keeps a step, a reset, a file or a count of reproductions from other tools, labelled attested. A file must lie under ARGUS_FILE_ROOTS, and is copied and hashed.',
  profiles: ['advanced'],
  input: z.object({
    kind: choice(ATTACHMENT_KINDS),
    description: text(2000),
    path: path.optional(),
    finding_id: text(20).optional(),
    attempts: count.min(1).optional(),
    reproduced: count.optional(),
  }),
  async handler({ path, ...given }, { session, workspace }) {
    const { run } = session;
    const { kind, attempts, reproduced } = given;
    const finding_id = given.finding_id?.toUpperCase();
    const refuse = (cause: string): never => {
      throw new ArgusError('invalid_argument', cause, 'Correct the call.');
    };
    if (kind === 'file' && !path) refuse('A file needs its path.');
    if (
      (kind === 'reproduction' || attempts !== undefined || reproduced !== undefined) &&
      !((reproduced ?? Number.NaN) <= (attempts ?? 0))
    )
      refuse('A count needs attempts, and reproduced of at most that.');
    if (finding_id && !run.all('finding').some(({ id }) => id === finding_id))
      refuse(`There is no finding ${quote(finding_id)}.`);
    if (kind === 'step') session.requireBudget();

    const file = path ? keep(run, approvedFile(path, workspace.settings)) : undefined;
    const attachment: Attachment = {
      ...given,
      finding_id,
      file,
      verdict: 'attested',
      call: run.count('step'),
      timestamp: new Date().toISOString(),
    };
    const number = run.put('attachment', attachment);
    if (kind === 'step') session.actionsUsed++;
    return {
      message: `Attached as attested, number ${number}. ${quote(describeAttachment(attachment))}`,
      data: { number, verdict: 'attested', sha256: file?.sha256 },
    };
  },
});

function keep(run: Run, source: string): Attachment['file'] {
  if (statSync(source).size > MAX_FILE_BYTES)
    throw new ArgusError(
      'invalid_argument',
      `An attached file may have ${MAX_FILE_BYTES / 1e6} MB.`,
      'Attach the part that matters.',
    );
  const [content, name] = [readFileSync(source), basename(source)];
  const path = join('attachments', run.id, `${run.count('attachment') + 1}_${safeName(name).slice(-100)}`);
  withStorageErrors('The file cannot be kept', () => {
    mkdirSync(join(makePrivateFolder(join(run.folder, 'attachments')), run.id), { recursive: true, mode: 0o700 });
    writeOrRemove(join(run.folder, path), content);
  });
  return { name, path, sha256: sha256Of(content), bytes: content.length };
}

export const externalTools = [start, attach];
