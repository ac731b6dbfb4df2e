import { readFileSync } from 'node:fs';
import { scenarioSchema } from '../../src/scenarios/format/json-schema.js';
import { inPackage } from '../../src/system/paths.js';
import { settingTables } from './settings.js';
import { stepTables } from './steps.js';
import { toolTables } from './tools.js';

/** Each generated file's path, and what it should hold now. */
export const references = (): Record<string, string> => ({
  'docs/tools.md': filled('docs/tools.md', toolTables()),
  'docs/settings.md': filled('docs/settings.md', settingTables()),
  'docs/scenarios.md': filled('docs/scenarios.md', stepTables()),
  'docs/scenario.schema.json': `${JSON.stringify(scenarioSchema(), undefined, 2)}\n`,
});

function filled(path: string, parts: Record<string, string>): string {
  let page = readFileSync(inPackage(path), 'utf8');
  for (const [name, content] of Object.entries(parts)) {
    const [start, end] = [`<!-- npm run docs: ${name} -->`, `<!-- end of ${name} -->`];
    const [from, to] = [page.indexOf(start), page.indexOf(end)];
    if (from < 0 || to < from) throw new Error(`${path} needs the line ${start}, and after it ${end}.`);
    page = `${page.slice(0, from)}${start}\n\n${content}\n\n${page.slice(to)}`;
  }
  return page;
}
