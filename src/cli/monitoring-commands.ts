// The commands that record and show tool calls. Their implementations load lazily.

import { type Command, InvalidArgumentError } from 'commander';
import { numberIn, settingsOf, untilInterrupted, withSettings } from './program.js';

const DB = ['-d, --db <file>', 'the database of argus wrap (default: ~/.argus/argus.db)'] as const;
const CONFIG = ['--config <file>', 'default: ./argus.config.json, or else the one in ~/.argus'] as const;

function dashboardAddress(text: string): string {
  if (/^http:\/\/(?:127\.0\.0\.1|localhost):\d+(?:[/#]|$)/.test(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError(
    'It must be a dashboard on this machine, such as http://127.0.0.1:3000. Reach another through an ssh tunnel.',
  );
}

export function addMonitoringCommands(program: Command): void {
  program
    .command('wrap')
    .description('run an MCP server over stdio, pass everything through unchanged, and record its tool calls')
    .argument('[command...]', 'the server, after --. Without one, the configured server of that --name')
    .option('-n, --name <name>', "the name of its runs (default: the server's own name)")
    .option(...DB)
    .option('-a, --api <url>', 'also send the calls to the dashboard at this address', dashboardAddress)
    .option(
      '-t, --idle-timeout <seconds>',
      'start a new run after this idle time (default: 60)',
      numberIn(0.001, 1e7, false),
    )
    .option('--redact <keys>', 'extra keys to redact, comma-separated', (text: string, earlier: unknown) =>
      [earlier, text.split(',')].flat().filter((key) => typeof key === 'string'),
    )
    .option('--no-redact', 'store everything without redaction')
    .option(...CONFIG)
    .passThroughOptions()
    .action(async (argv, options) => (await import('./wrap.js')).wrapServer(argv, options));

  const dashboardCommand = (name: string): Command =>
    withSettings(program.command(name), ['outputDir', 'abortFile'])
      .option('-p, --port <port>', 'on loopback; 0 picks one (default: 3000)', numberIn(0, 65_535))
      .option(...DB)
      .option(...CONFIG)
      .action(async (options, command) => {
        const { showDashboard } = await import('./dashboard.js');
        await showDashboard(settingsOf(command), { ...options, isApp: name === 'gui' }, untilInterrupted());
      });
  dashboardCommand('dashboard')
    .alias('serve')
    .description('show recorded calls in the browser, live, and replay them')
    .option('-o, --open', 'open it in the default browser');
  dashboardCommand('gui').description('the dashboard in a window of its own');

  withSettings(program.command('stats'), ['outputDir'])
    .description('print calls, errors and latency for each tool')
    .option('--run <id>', 'only this run')
    .option('--json', 'print JSON')
    .option(...DB)
    .option(...CONFIG)
    .action(async (options, command) => (await import('./stats.js')).printStats(settingsOf(command), options));

  program
    .command('diagnose')
    .description('check the configuration, the database and the port, and start each configured server once')
    .option(...DB)
    .option(...CONFIG)
    .action(async (options) => {
      process.exitCode = await (await import('./diagnose.js')).diagnose(options);
    });
}
