import type { Gallery } from './gallery.js';
import { toHtml } from './html.js';
import { toJson } from './json.js';
import { toJunit } from './junit.js';
import { toMarkdown } from './markdown.js';
import type { Report } from './report.js';
import { toSarif } from './sarif.js';

/** Every report format, under its key in `end_session`'s result. */
export const FORMATS = {
  html: { extension: 'html', render: toHtml },
  json: { extension: 'json', render: toJson },
  markdown: { extension: 'md', render: toMarkdown },
  junit: { extension: 'junit.xml', render: toJunit },
  sarif: { extension: 'sarif', render: toSarif },
} satisfies Record<string, { extension: string; render(report: Report, gallery: Gallery): string }>;
