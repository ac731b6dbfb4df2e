// What a workflow has to know about a project, from its scenarios and its findings.
import { existsSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { Ledger } from '../../ledger/ledger.js';
import { outputFolderToRead } from '../../ledger/output-folder.js';
import { readScenario, type Scenario } from '../../scenarios/format/scenario.js';
import { addressOf, portKey } from '../../scenarios/setup/servers.js';
import { DEFAULT_FOLDER, findScenarios, IS_SCENARIO } from '../../scenarios/suite.js';
import { ArgusError } from '../../system/errors.js';
import { variablesIn } from '../../system/variables.js';
import { normalize } from '../../tree/text.js';
import { targetsOnRecord } from '../../verify/journal.js';

// A runner sets these itself.
const GIVEN_VARIABLES = /^(?:HOME|PWD|PATH|USER|SHELL|LANG|CI|(?:GITHUB|RUNNER)_\w+)$/;

export interface Project {
  hasScenarios: boolean;
  hasFindings: boolean;
  /** The command that resets the data before each check, if one was given. */
  before?: string;
  /** The sites and apps whose findings are checked, each with the command that resets its data. */
  targets: { target: string; before?: string }[];
  servers: { command: string; url: string; timeout: number }[];
  apps: string[];
  /** The variables that the scenarios read. */
  secrets: string[];
}

export interface ServeFlags {
  serve?: string;
  before?: string;
  url?: string;
}

const isAddress = (url: string): boolean => !/^\.{0,2}\/|^file:|^[^:]*\.html?$|\$\{/.test(url);
const keyOf = (url: string): string => portKey(addressOf(url));
const siteOf = ({ target }: Scenario): string | undefined =>
  'url' in target && isAddress(target.url) ? addressOf(target.url).origin : undefined;
const appOf = ({ target }: Scenario): string | undefined =>
  'app' in target ? target.app.replace(/^\$\{PWD\}/, '.') : undefined;
const onePerServer = <T>(all: T[], urlOf: (one: T) => string): T[] =>
  [...new Map(all.toReversed().map((one) => [keyOf(urlOf(one)), one])).values()].reverse();

export async function readProject(flags: ServeFlags): Promise<Project> {
  const hasScenarios = existsSync(DEFAULT_FOLDER) && readdirSync(DEFAULT_FOLDER).some((name) => IS_SCENARIO.test(name));
  const scenarios = hasScenarios ? findScenarios([]).map(readScenario) : [];
  const folder = outputFolderToRead(undefined);
  const ledger = await Ledger.existing(folder);
  const recorded = targetsOnRecord(ledger, folder);
  ledger?.close();
  const given = flags.url ? [addressOf(flags.url).origin] : [];
  const sites = onePerServer([...given, ...scenarios.flatMap((one) => siteOf(one) ?? []), ...recorded.origins], String);
  // A finding has the app's own name, and a scenario its command.
  const apps = [...scenarios.flatMap((one) => appOf(one) ?? []), ...recorded.apps].filter(
    (app, index, all) => all.findIndex((other) => normalize(basename(other)) === normalize(basename(app))) === index,
  );
  const local = sites.filter((site) => keyOf(site).startsWith('localhost:'));
  const own = flags.serve ? [{ command: flags.serve, url: flags.url ?? onlyOne(local), timeout: 60 }] : [];
  const served = scenarios.flatMap(({ serve }) => (serve && isAddress(serve.url) ? serve : []));
  const servers = onePerServer([...own, ...served], ({ url }) => url);
  const unserved = local.find((site) => !servers.some(({ url }) => keyOf(url) === keyOf(site)));
  if (unserved)
    throw new ArgusError(
      'invalid_argument',
      `Nothing says how to start the app at ${unserved} in CI, so no file was written.`,
      `Give its command, as in: argus init --ci --url ${unserved} --serve "npm start"`,
    );
  const resetOf = (isOwn: (scenario: Scenario) => boolean): string | undefined =>
    flags.before ?? scenarios.find((one) => one.before && isOwn(one))?.before;
  return {
    before: flags.before,
    hasScenarios,
    hasFindings: recorded.origins.length + recorded.apps.length > 0,
    targets: [
      ...sites.map((site) => ({
        target: site,
        before: resetOf((one) => keyOf(siteOf(one) ?? 'none') === keyOf(site)),
      })),
      ...apps.map((app) => ({ target: app, before: resetOf((one) => appOf(one) === app) })),
    ],
    servers: servers.map((server) => ({ ...server, url: addressOf(server.url).href })),
    apps,
    secrets: [...new Set(variablesIn(scenarios.map(({ target, steps }) => [target, steps])))].filter(
      (name) => !GIVEN_VARIABLES.test(name),
    ),
  };
}

function onlyOne(sites: string[]): string {
  if (sites[0] && sites.length === 1) return sites[0];
  throw new ArgusError(
    'invalid_argument',
    'It is not known where the server of --serve answers.',
    'Add its address, as in --url http://localhost:3000.',
  );
}
