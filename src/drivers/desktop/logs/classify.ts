// Decides which lines of an app's output are errors. Most of what apps print, even to stderr, is not.
import type { LoggedError } from '../../driver.js';

export type ErrorLine = Pick<LoggedError, 'kind' | 'source'>;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'));

/** What runtimes print for an uncaught exception or a failed assertion. */
const EXCEPTION = anyOf(
  // JavaScript, Java, .NET and Python name the class first. QML puts the file before it.
  /^(?:Uncaught |\S+\.(?:qml|js):\d+(?::\d+)?: )?(?:[\w$]+\.)*[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?: /,
  /^(?:[a-z]\w*\.)+\w*(?:Error|Exception)$|^Exception in thread "|\bJS ERROR: /,
  /(?:^|[\]:] |")(?:Uncaught|Unhandled) ?(?:[Ee]xception|[Pp]romise|\(in promise\)|\w*Error)/,
  // Ruby, Rust and Go.
  /^\S+:\d+:in .*\([\w:]+\)$|^thread '.*' (?:\(\d+\) )?panicked at |^panic: /,
  // C, C++ and Qt.
  /\bAssertion [`'].*' failed|^Assertion failed: |^terminate called |^ASSERT(?: failure in |: )/,
  /^\*\*\* .* \*\*\*: terminated|^Segmentation fault/,
  // Objective-C and Swift.
  /\*\*\* (?:Terminating app due to|Assertion failure in|[-+]\[)|\bunrecognized selector sent to /,
  /\bAn uncaught exception was raised|^libc\+\+abi(?:\.dylib)?: terminating/,
  /(?:^|: )(?:Fatal error|Precondition failed|Assertion failed)(?::|$)/,
);

export const isException = (line: string): boolean => EXCEPTION.test(line);

const LEVEL = anyOf(
  // A logger's level comes before its message, after at most a time, a name and the like.
  /^(?:\S+\s+){0,5}?(?:\S*[[(<|:-])?(?:ERROR|FATAL|CRITICAL|SEVERE)(?![\w=-])/,
  /^(?:\S+\s+){0,4}?[[<](?:[Ee]rror|[Ff]atal|[Cc]ritical)[\]>]/,
  /^(?:\S+: |.{0,80}\] )?(?:[Ee]rror|[Ff]atal(?: error)?|[Cc]ritical)(?:\[\w+\])?: /,
  /\b(?:level|severity)"?[=:] ?"?(?:error|fatal|critical|ERROR|FATAL|CRITICAL)\b/,
  /^(?:QObject::connect|QMetaObject::invokeMethod): No such /,
);
/** Only on stderr: on stdout, "Error rate 0%" is as likely. */
const COMPLAINT = /^(?:\S+: )?Error (?:\w+ing|in|while|on|at|from) /;
const LOWER_LEVEL = /\b(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|Message)\b|\[(?:trace|debug|info|warn|warning)\]/;

/** Libraries that report what the machine lacks, or what reading the accessibility tree provokes. */
const ENVIRONMENT = anyOf(
  /\b(?:dconf|dbind|Atk|GVFS[\w-]*|IBUS|xfconf|Gvc|libnotify|MESA[\w-]*)-(?:CRITICAL|ERROR)\b/,
  /\bAT-SPI\b|\b(?:atk|atspi|spi|gail|gtk_at)_\w+: |\bgtk_\w*accessible\w*: |\baccessibility bus\b/,
  // GTK 3's bridge asks a notebook that is being destroyed for its tabs' names.
  /\bgtk_notebook_get_tab_label: assertion 'list != NULL'/,
  /\borg\.(?:a11y|freedesktop\.portal)\.|\bDBus\.Error\.(?:ServiceUnknown|NameHasNoOwner|Spawn)|\bdbus-launch\b/,
  /^(?:libGL|libEGL|MESA|Mesa|libva|ALSA lib|Fontconfig|VMware|glx|TU|ZINK|xkbcommon)\b/,
  // Chromium logs these on every machine without a GPU or a system bus.
  /:ERROR:(?:[\w/]*\/)?(?:bus|object_proxy|\w*(?:gpu|gl|egl|viz|vaapi|command_buffer)_\w+)\.cc\b/,
  /:ERROR:(?:dbus|gpu|ui\/gl|components\/viz|google_apis\/gcm)\//,
);

/** Reads one stream line by line, as a Python traceback names its exception only at the end. */
export class ErrorClassifier {
  /** The innermost frame so far, while in a traceback. */
  private frame: string | undefined;

  constructor(private readonly stream: 'stdout' | 'stderr') {}

  classify(line: string): ErrorLine | undefined {
    if (/\bTraceback \(most recent call last\):$/.test(line)) {
      this.frame = '';
      return undefined;
    }
    if (this.frame !== undefined) {
      const [, file, number] = /^[\s|]+File "(.*)", line (\d+)/.exec(line) ?? [];
      if (file) this.frame = `${file}:${number}`;
      if (/^\s/.test(line)) return undefined;
      const source = this.frame;
      this.frame = undefined;
      return { kind: 'exception', source };
    }
    const [exception, level] = [EXCEPTION.exec(line), LEVEL.exec(line)];
    const found = exception ?? level ?? (this.stream === 'stderr' ? COMPLAINT.exec(line) : null);
    if (!found || ENVIRONMENT.test(line)) return undefined;
    // "INFO retrying after ERROR" has the level that comes first.
    if (!exception && LOWER_LEVEL.test(line.slice(0, found.index + found[0].length))) return undefined;
    return { kind: exception ? 'exception' : 'log', source: '' };
  }
}
