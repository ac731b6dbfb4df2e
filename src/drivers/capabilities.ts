import type { KeySpelling } from '../actions/shared/chords.js';

export interface Features {
  /** Argus can see the app at all. */
  snapshots?: boolean;
  /** It has controls, and not only lines of text. */
  elements?: boolean;
  /** It shows pages, each with an address and an HTTP status. */
  urls?: boolean;
  /** It has an error log. */
  logs?: boolean;
  /** It may write files on this machine. */
  files?: boolean;
  clipboard?: boolean;
  /** Its requests and storage show whether an action wrote anything. */
  seesWrites?: boolean;
  /** An action can answer the dialog that it opens. */
  dialogs?: boolean;
  /** It is a process, which can exit or crash. */
  process?: boolean;
  exitCode?: boolean;
  /** It is launched by name on a desktop, and takes that desktop's one mouse and keyboard. */
  display?: boolean;
  /** A key can be sent to an element that does not have the focus yet. */
  keyTarget?: boolean;
  keySequences?: boolean;
  /** The driver itself waits for an action's target to appear. */
  autoWait?: boolean;
  /** A menu's items are in the tree only while it is open. */
  menuPaths?: boolean;
}

/** What a driver supports. Code above the drivers asks this, and never which driver it has. */
export interface Capabilities extends Features {
  /** As runs store it. */
  kind: 'screen' | 'web' | 'terminal' | 'external';
  /** For messages: "is not for a desktop app". */
  noun: string;
  actions: readonly string[];
  keys?: KeySpelling;
  /** When an action's screenshots are taken: before and after it, or in the background after its reply. */
  actionScreenshots?: 'around' | 'background';
  /** The setting that limits a call. */
  timeout: 'callTimeoutS' | 'webCallTimeoutS';
  exportFormat?: 'playwright' | 'scenario';
  /** What its coordinates are called. */
  pointUnit?: string;
}
