import { relative, sep } from 'node:path';
import type { Finding } from '../ledger/records.js';
import { sha256Of } from '../ledger/run.js';
import { escapeControls } from '../tree/text.js';
import { findingText } from './finding-text.js';
import type { Report } from './report.js';

const LEVELS: Record<Finding['severity'], string> = {
  critical: 'error',
  high: 'error',
  medium: 'warning',
  low: 'note',
  info: 'note',
};

/** In SARIF's plain text, brackets make a link and braces a placeholder. */
const plain = (text: string): string =>
  escapeControls(text)
    .replace(/[[\]\\]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');

/** A line of a file, or a page or app. */
export type Place = { file: string; line?: number } | { url: string };

interface Alert {
  rule: string;
  level: string;
  kind?: string;
  text: string;
  place: Place;
  /** The same from run to run, so that the alert is not closed and opened again. */
  identity: string;
  properties?: object;
}

/** GitHub takes only a path relative to the repository, with a line. A page becomes `host_port/path`. */
function locationOf(place: Place): object {
  const path =
    'file' in place
      ? relative('.', place.file).replaceAll(sep, '/')
      : place.url.replace(/^[a-z][a-z\d+.-]*:\/*|[?#].*/gis, '').replaceAll(':', '_');
  const parts = path.split('/').filter((part) => !/^\.{0,2}$/.test(part));
  const uri = parts.map((part) => encodeURIComponent(part.toWellFormed())).join('/') || 'app';
  return {
    physicalLocation: { artifactLocation: { uri }, region: { startLine: ('line' in place && place.line) || 1 } },
    ...('url' in place && { logicalLocations: [{ fullyQualifiedName: escapeControls(place.url), kind: 'resource' }] }),
  };
}

export function toSarif({ findings }: Report): string {
  const alerts = findings.map(({ type, verdict, severity, title, receipt, view }) => ({
    rule: type,
    // A finding that was not reproduced is recorded, but raises no alert.
    ...(verdict === 'not_reproduced' ? { kind: 'informational', level: 'none' } : { level: LEVELS[severity] }),
    text: `${title}\n${findingText(view)}`,
    place: { url: view.url },
    identity: `${type}|${title}`,
    properties: {
      verified: verdict === 'verified',
      reproduced: receipt?.reproduced ?? null,
      severity,
      verdict,
      basis: receipt?.basis ?? null,
    },
  }));
  // The default type stays a rule's id, by which alerts are matched, but is its name only if each finding gave it.
  return sarifOf(alerts, { unnamed: findings.flatMap(({ type, view }) => (view.type ? [] : type)) });
}

/** GitHub refuses two files of one `category` in an upload. The `unnamed` rules are described as "finding". */
export function sarifOf(
  alerts: Alert[],
  { category, unnamed = [] }: { category?: string; unnamed?: string[] },
): string {
  const results = alerts.map(({ rule, text, place, identity, ...rest }, index) => {
    const count = alerts.slice(0, index + 1).filter((other) => other.identity === identity).length;
    return {
      ruleId: rule,
      ...rest,
      message: { text: plain(text) },
      locations: [locationOf(place)],
      partialFingerprints: {
        'argusFinding/v1': sha256Of(identity),
        // The only one that GitHub matches alerts by.
        primaryLocationLineHash: `${sha256Of(identity).slice(0, 16)}:${count}`,
      },
    };
  });
  const rules = [...new Set(alerts.map(({ rule }) => rule))].map((id) => ({
    id,
    shortDescription: { text: unnamed.includes(id) ? 'finding' : id.replaceAll('_', ' ') },
  }));
  const automationDetails = category && { id: `${category.replace(/[^\w.]+/g, '-')}/` };
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Argus', rules } }, automationDetails, results }],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}
