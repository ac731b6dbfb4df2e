import { DESKTOP_KINDS } from '../drivers/desktop/display/settings.js';
import type { MonitorSettings } from '../monitor/monitor.js';
import type { WorkspaceSettings } from '../session/workspace.js';
import { inArgusHome } from '../system/paths.js';
import type { PipelineSettings } from '../tools/pipeline.js';
import { PROFILES, type Profile } from '../tools/profiles.js';
import { RESPONSE_MODES } from '../tools/result.js';
import {
  amount,
  folders,
  oneOf,
  optional,
  origins,
  path,
  relativePaths,
  type Setting,
  seconds,
  toggle,
} from './setting-kinds.js';

export type Settings = Omit<WorkspaceSettings, 'requestGuard' | 'imagesAsPaths'> &
  PipelineSettings &
  MonitorSettings & { cleanupTimeoutS: number; idleTimeoutS: number };

export class SettingError extends Error {}

const MAX_TIMEOUT_S = 3000;
const PROFILE_ALIASES = new Map<string, Profile>([
  ['agent', 'web'],
  ['core', 'web'],
]);

export const SETTINGS: { [Name in keyof Settings]: Setting<Settings[Name]> } = {
  profile: {
    flag: '--tool-profile <name>',
    variable: 'ARGUS_TOOL_PROFILE',
    help: 'which tools to offer: web, advanced, screen, standard or full (default: web)',
    more: '`agent` and `core` also mean `web`. See [tools](tools.md).',
    ...oneOf(PROFILES, 'web', PROFILE_ALIASES),
  },
  desktop: {
    flag: '--desktop <kind>',
    variable: 'ARGUS_DESKTOP',
    help: 'host, private for a disposable one, or vm for one in a QEMU guest (default: host, or private on Linux without a display)',
    more: 'See [isolation](isolation.md).',
    ...oneOf(DESKTOP_KINDS, 'host'),
    fallback: (env) => (process.platform !== 'linux' || env.DISPLAY || env.WAYLAND_DISPLAY ? 'host' : 'private'),
  },
  helperCommand: {
    flag: '--helper-command <command>',
    variable: 'ARGUS_HELPER_COMMAND',
    help: 'a shell command that runs the desktop helper (default: the built-in helper)',
    more: 'It must implement [the helper protocol](pipe.md). This implies `--desktop host`.',
    ...optional('a command', (text) => text || undefined),
  },
  vmImage: {
    flag: '--vm-image <folder>',
    variable: 'ARGUS_VM_IMAGE',
    help: 'where the guest image is (default: ~/.argus/vm)',
    more: '`argus vm build` makes it.',
    topic: 'vm',
    ...path,
    fallback: () => inArgusHome('vm'),
  },
  vmNetwork: {
    flag: '--vm-network',
    variable: 'ARGUS_VM_NETWORK',
    help: "give the guest a network, which can also reach this machine's ports",
    topic: 'vm',
    ...toggle(false),
  },
  vmEmulated: {
    variable: 'ARGUS_VM_EMULATED',
    help: 'emulate the guest, even where there is KVM',
    topic: 'vm',
    ...toggle(false),
  },
  stage: {
    flag: '--stage <paths>',
    variable: 'ARGUS_VM_STAGE',
    help: "comma-separated files and folders to copy into the guest's home",
    more: 'They are relative to the current folder, and must stay inside it.',
    topic: 'vm',
    ...relativePaths,
  },
  collect: {
    flag: '--collect <paths>',
    variable: 'ARGUS_VM_COLLECT',
    help: "comma-separated files and folders to copy out of the guest's home",
    more: 'They go to `vm/<run>/files/` in the output folder.',
    topic: 'vm',
    ...relativePaths,
  },
  screenInput: {
    flag: '--screen-input <method>',
    variable: 'ARGUS_SCREEN_INPUT',
    help: 'on a Mac: auto, or cliclick to send all input through it (default: auto)',
    more: 'See [macOS](macos.md#input).',
    ...oneOf(['auto', 'cliclick'] as const, 'auto'),
  },
  outputDir: {
    flag: '--output-dir <folder>',
    variable: 'ARGUS_OUTPUT_DIR',
    help: 'where reports go (default: ./argus-reports)',
    more: 'If the default cannot be written, or the server starts in `/`, it is `~/.argus/reports`.',
    ...path,
  },
  responseMode: {
    flag: '--response-mode <mode>',
    variable: 'ARGUS_RESPONSE_MODE',
    help: 'compatible, compact, delta or text (default: compatible)',
    more: 'See [response modes](tools.md#response-modes).',
    ...oneOf(RESPONSE_MODES, 'compatible'),
  },
  allowHostApp: {
    flag: '--allow-host-app',
    help: 'let a session attach to the terminal or editor that runs the server',
    ...toggle(false),
  },
  abortFile: {
    flag: '--abort-file <path>',
    variable: 'ARGUS_SCREEN_ABORT_FILE',
    help: 'the file that triggers the panic stop (default: ~/.argus/abort)',
    ...path,
    fallback: () => inArgusHome('abort'),
  },
  callTimeoutS: {
    flag: '--call-timeout <seconds>',
    variable: 'ARGUS_SCREEN_PER_CALL_TIMEOUT_S',
    help: 'seconds for one screen call (default: 15)',
    ...seconds(15, MAX_TIMEOUT_S),
  },
  sessionTimeoutS: {
    flag: '--session-timeout <seconds>',
    variable: 'ARGUS_SCREEN_SESSION_MAX_SECONDS',
    help: 'seconds for one screen session (default: 1800)',
    ...seconds(1800, 7 * 24 * 3600),
  },
  queueTimeoutS: {
    flag: '--queue-timeout <seconds>',
    variable: 'ARGUS_QUEUE_TIMEOUT_S',
    help: 'seconds that a call may wait behind others (default: 30)',
    more: "The wait and the call together take at most 50 s, or the call's own limit if that is longer.",
    ...seconds(30, MAX_TIMEOUT_S),
  },
  webCallTimeoutS: {
    flag: '--operation-timeout <seconds>',
    variable: 'ARGUS_OPERATION_TIMEOUT_S',
    help: 'seconds for one browser call (default: 45)',
    more: 'Many clients give up at 60.',
    ...seconds(45, MAX_TIMEOUT_S),
  },
  monitorPort: {
    flag: '--monitor-port <port>',
    variable: 'ARGUS_MONITOR_PORT',
    help: 'serve the live monitor on this loopback port; 0 picks one (default: off)',
    topic: 'monitor',
    ...optional('a port from 0 to 65535', (text) =>
      /^\d{1,5}$/.test(text) && Number(text) <= 65_535 ? Number(text) : undefined,
    ),
  },
  eventCapacity: {
    variable: 'ARGUS_EVENT_CAPACITY',
    help: 'how many events the monitor keeps for clients that connect later',
    topic: 'monitor',
    ...amount(512),
  },
  portableReport: {
    flag: '--portable',
    variable: 'ARGUS_PORTABLE_REPORT',
    help: 'write the HTML report as one file that holds its screenshots, so that it can be sent alone',
    ...toggle(false),
  },
  hideTypedValues: {
    flag: '--hide-typed-values',
    variable: 'ARGUS_HIDE_TYPED_VALUES',
    help: 'leave everything that was typed out of the text of reports and exported tests, and not only secrets',
    more: 'See [typed values](safety.md#typed-values).',
    ...toggle(false),
  },
  idleTimeoutS: {
    variable: 'ARGUS_CALL_IDLE_TIMEOUT_S',
    help: 'seconds without a call after which the server of `argus call` ends',
    ...seconds(900, 7 * 24 * 3600),
  },
  cleanupTimeoutS: {
    variable: 'ARGUS_CLEANUP_TIMEOUT_S',
    help: 'seconds that the server may take to shut down',
    ...seconds(10, MAX_TIMEOUT_S),
  },
  browserPath: {
    flag: '--browser-path <file>',
    variable: 'ARGUS_BROWSER_PATH',
    help: 'a Chrome, Edge or Chromium executable (default: the first that is found)',
    topic: 'browser',
    ...path,
  },
  browserEndpoint: {
    flag: '--browser-endpoint <url>',
    variable: 'ARGUS_BROWSER_ENDPOINT',
    help: 'attach to a Playwright server or a CDP endpoint, and launch no browser (default: none)',
    topic: 'browser',
    ...optional('a ws, wss, http or https URL', (text) =>
      /^(?:ws|http)s?:/.test(text) && URL.canParse(text) ? text : undefined,
    ),
  },
  unsafe: {
    flag: '--unsafe',
    variable: 'ARGUS_UNSAFE_EVAL',
    help: 'let eval_js run scripts in the page',
    topic: 'browser',
    ...toggle(false),
  },
  fileRoots: {
    variable: 'ARGUS_FILE_ROOTS',
    help: 'a JSON array of the folders whose files may be uploaded, opened or checked by the file assertion',
    topic: 'browser',
    ...folders,
  },
  allowedOrigins: {
    variable: 'ARGUS_ALLOWED_ORIGINS',
    help: 'a JSON array of the origins that the browser may reach (default: all)',
    topic: 'browser',
    ...origins,
  },
  ignoreCertificateErrors: {
    flag: '--ignore-certificate-errors',
    variable: 'ARGUS_IGNORE_CERTIFICATE_ERRORS',
    help: 'accept any HTTPS certificate, and not only on loopback',
    topic: 'browser',
    ...toggle(false),
  },
  httpCredentials: {
    variable: 'ARGUS_HTTP_CREDENTIALS',
    help: 'user:password for HTTP authentication at the origin that a session or scenario starts at (default: none)',
    topic: 'browser',
    ...optional('user:password', (text) => text || undefined),
  },
  allowClipboard: {
    variable: 'ARGUS_ALLOW_CLIPBOARD',
    help: "let a session grant the clipboard in a headed or attached browser, where it is the person's",
    topic: 'browser',
    ...toggle(false),
  },
  allowSensitiveReads: {
    variable: 'ARGUS_ALLOW_SENSITIVE_READS',
    help: 'show cookie and storage values, and credentials in headers and bodies',
    topic: 'browser',
    ...toggle(false),
  },
  maxRequests: {
    variable: 'ARGUS_MAX_NETWORK_EVENTS',
    help: 'how many requests are kept',
    topic: 'browser',
    ...amount(500),
  },
  maxErrors: {
    variable: 'ARGUS_MAX_ERROR_EVENTS',
    help: 'how many errors are kept for get_errors',
    topic: 'browser',
    ...amount(200),
  },
  maxDownloads: {
    variable: 'ARGUS_MAX_DOWNLOAD_EVENTS',
    help: 'how many downloads are listed',
    topic: 'browser',
    ...amount(50),
  },
  maxDialogs: {
    variable: 'ARGUS_MAX_DIALOG_EVENTS',
    help: 'how many dialogs are reported in one result',
    topic: 'browser',
    ...amount(10),
  },
  maxBodyKept: {
    variable: 'ARGUS_MAX_RESPONSE_BODY_BYTES',
    help: 'how many bytes of a body are kept',
    topic: 'browser',
    ...amount(16_384),
  },
  maxBodyRead: {
    variable: 'ARGUS_MAX_RESPONSE_READ_BYTES',
    help: 'the largest body that is read, in bytes',
    topic: 'browser',
    ...amount(1_000_000),
  },
  readUnknownLength: {
    variable: 'ARGUS_CAPTURE_UNKNOWN_LENGTH_BODY',
    help: 'also read bodies that do not declare their length',
    topic: 'browser',
    ...toggle(true),
  },
};

/** A flag overrides the environment, which overrides the default. An empty variable counts as unset. */
export function readSettings(flagValue: (flag: string) => unknown, env: NodeJS.ProcessEnv): Settings {
  const read = ({ flag, variable = '', expected, parse, fallback }: Setting<unknown>): unknown => {
    const fromFlag = flag && flagValue(flag);
    const text = fromFlag === undefined ? env[variable]?.trim() || undefined : String(fromFlag).trim();
    if (text === undefined) return fallback(env);
    const value = parse(text);
    if (value !== undefined) return value;
    throw new SettingError(
      `${fromFlag === undefined ? variable : flag?.split(' ')[0]} is ${JSON.stringify(text)}, but must be ${expected}.`,
    );
  };
  const settings = Object.fromEntries(
    Object.entries(SETTINGS).map(([name, setting]) => [name, read(setting)]),
  ) as unknown as Settings;
  if (settings.stage.length + settings.collect.length > 0 && settings.desktop !== 'vm')
    throw new SettingError('--stage and --collect require --desktop vm.');
  if (!settings.helperCommand) return settings;
  if (read({ ...SETTINGS.desktop, fallback: () => 'host' }) === 'host') return { ...settings, desktop: 'host' };
  throw new SettingError(`--helper-command cannot be combined with --desktop ${settings.desktop}.`);
}
