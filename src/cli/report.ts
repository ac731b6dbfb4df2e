import { Ledger } from '../ledger/ledger.js';
import { outputFolderToRead } from '../ledger/output-folder.js';
import { allRuns } from '../ledger/run.js';
import { writeReports } from '../reports/write.js';
import { LAST_RUN } from '../session/resume.js';
import { ArgusError } from '../system/errors.js';
import type { Settings } from './settings.js';
import { table } from './table.js';

export async function reportOn({ outputDir, portableReport }: Settings, id: string | undefined): Promise<void> {
  const folder = outputFolderToRead(outputDir);
  const ledger = await Ledger.existing(folder);
  try {
    const runs = ledger ? allRuns(ledger) : [];
    const run = id === LAST_RUN ? runs.at(-1) : runs.find((candidate) => candidate.id === id);
    if (run) console.log(Object.values((await writeReports(run, { isPortable: portableReport })).paths).join('\n'));
    else if (id || runs.length === 0)
      throw new ArgusError(
        'no_match',
        `There is no run${id ? ` ${JSON.stringify(id)}` : ''} in ${folder}.`,
        '`argus report` lists the runs, and --output-dir names another folder.',
      );
    else
      console.log(
        table(
          ['Run', 'Target', 'Findings', 'Ended'],
          runs.map((each) => [
            each.id,
            each.contract.app.name,
            each.count('finding'),
            each.all('owner')[0]?.ended_at ? 'yes' : 'no',
          ]),
        ),
      );
  } finally {
    ledger?.close();
  }
}
