import { Ledger } from '../ledger/ledger.js';
import { outputFolderToRead } from '../ledger/output-folder.js';
import { allRuns } from '../ledger/run.js';
import { writeReports } from '../reports/write.js';
import { LAST_RUN } from '../session/resume.js';
import { ArgusError } from '../system/errors.js';
import { print } from '../system/print.js';
import type { Settings } from './settings.js';
import { table } from './table.js';

export async function reportOn(settings: Settings, id: string | undefined): Promise<void> {
  const folder = outputFolderToRead(settings.outputDir);
  const ledger = await Ledger.existing(folder);
  try {
    const runs = ledger ? allRuns(ledger) : [];
    const run = id === LAST_RUN ? runs.at(-1) : runs.find((candidate) => candidate.id === id);
    if (run) {
      const { paths } = await writeReports(run, settings);
      return print(Object.values(paths).join('\n'));
    }
    if (id || runs.length === 0)
      throw new ArgusError(
        'no_match',
        `There is no run${id ? ` ${JSON.stringify(id)}` : ''} in ${folder}.`,
        '`argus report` lists the runs, and --output-dir names another folder.',
      );
    const rows = runs.map((each) => {
      const hasEnded = each.all('owner')[0]?.ended_at ? 'yes' : 'no';
      return [each.id, each.contract.app.name, each.count('finding'), hasEnded];
    });
    print(table(['Run', 'Target', 'Findings', 'Ended'], rows));
  } finally {
    ledger?.close();
  }
}
