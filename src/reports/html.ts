import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Attachment, type Evidence, isScreenshot, type Step } from '../ledger/records.js';
import { describeCall } from '../ledger/wording.js';
import { isUnfinished } from '../session/coverage.js';
import type { Rect } from '../tree/geometry.js';
import { capitalized, plural } from '../tree/text.js';
import { placeIn } from './finding-view.js';
import { dataUrl, type Gallery, hrefOf, screenshotBefore } from './gallery.js';
import { findingCard, findingIndex } from './html-finding.js';
import { html, type Markup } from './markup.js';
import { groupByVerdict, type Report, tally } from './report.js';
import { pageOf } from './style.js';
import { describeAttachment } from './wording.js';

type Part = Markup | false | undefined;

const list = (heading: string, items: (string | Markup)[]): Part =>
  items.length > 0 && html`<h2>${heading}</h2><ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`;

export function toHtml(report: Report, gallery: Gallery): string {
  const { run, findings, observations, trail, attachments, damaged } = report;
  const page = new Page(report, gallery);
  return pageOf(
    `Argus report: ${run.app.name}`,
    html`${heading(report)}
<main>
${!gallery.isPortable && html`<p class="soft">The screenshots are in the folder of this file. For one file that holds them, run <code>argus report ${report.runId} --portable</code>.</p>`}
${!report.isFinished && html`<p class="notice">This run was not ended. The report shows everything recorded so far.</p>`}
${damaged.size > 0 && html`<p class="notice">${plural(damaged.size, 'evidence file')} no longer ${damaged.size === 1 ? 'matches' : 'match'} what was recorded, and ${damaged.size === 1 ? 'is' : 'are'} not shown.</p>`}
${findings.length > 0 ? findingIndex(report) : html`<h2>Findings</h2><p class="soft">None were recorded.</p>`}
${groupByVerdict(findings).map(({ verdict, word, meaning, members }) => html`<section id="${verdict}"><h2>${capitalized(word)}</h2><p class="soft">${meaning}</p>${members.map((finding) => page.finding(finding))}</section>`)}
${coverage(report)}
${list('Constraints', run.constraints)}
${list(
  'Checks',
  report.verifications.map(({ summary }) => summary),
)}
${observations.length > 0 && html`<h2>Observations</h2>`}
${observations.map(({ title, category, evidence, screenshot }) => html`<article><header><h3>${title}</h3><span class="tag">${category}</span></header><div class="pair"><p>${evidence}</p>${page.figure(screenshot, 'Evidence')}</div></article>`)}
${list(
  'Attested evidence',
  attachments.map((attachment) => page.attachment(attachment)),
)}
${trail.length > 0 && html`<h2>Trail</h2><p class="soft">Every action, in order. Red marks its target, and blue marks what changed.</p>`}
${trail.map((step, index) => page.step(step, index))}
</main>`,
  );
}

function heading({ run, runId, findings, trail, durationSeconds, coverage: { goals } }: Report): Markup {
  const started = new Date(run.started_at).toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const about = [
    run.app.version && `Version: ${run.app.version}`,
    run.build && `Build: ${run.build}`,
    run.app.id,
    run.desktop && `${run.desktop} desktop`,
    started,
    `run ${runId}`,
  ];
  const { verified = 0, ...others } = tally(findings, 'verdict');
  const reproduced = findings.filter(({ verdict }) => verdict === 'verified');
  const severities = Object.entries(tally(reproduced, 'severity'));
  return html`<header>
  <div class="soft">Argus report</div>
  <h1>${run.app.name}</h1>
  <div class="soft">${about.filter(Boolean).join(' · ')}</div>
  <dl class="facts">
    <div><dt>Reproduced</dt><dd>${verified}${severities.map(([severity, count]) => html` <span class="tag ${severity}">${count} ${severity}</span>`)}</dd></div>
    <div><dt>Other findings</dt><dd>${findings.length - verified}${Object.entries(others).map(([verdict, count]) => html` <a class="tag" href="#${verdict}">${count} ${verdict.replace('_', ' ')}</a>`)}</dd></div>
    ${goals.length > 0 && html`<div><dt>Goals finished</dt><dd>${goals.filter((goal) => !isUnfinished(goal)).length} of ${goals.length}</dd></div>`}
    <div><dt>Actions</dt><dd>${trail.length} <span class="soft">in ${durationSeconds < 120 ? `${durationSeconds} s` : `${Math.round(durationSeconds / 60)} min`}</span></dd></div>
  </dl>
</header>`;
}

function coverage({ coverage: { goals, pages, time_budget: budget } }: Report): Part {
  const rows = goals.map(({ goal, status, evidence, evidence_refs: refs }) => {
    const linked =
      refs &&
      html`<div class="soft">${plural(refs.actions.length, 'action')}${refs.findings.map((id) => html`, <a href="#${id}">${id}</a>`)}</div>`;
    return html`<tr><td><span class="tag ${status}">${status.replace('_', ' ')}</span></td><th>${goal}</th><td>${evidence}${linked}</td></tr>`;
  });
  return (
    (goals.length > 0 || pages.unvisited.length > 0) &&
    html`<h2>Coverage</h2>${goals.length > 0 && html`<table>${rows}</table>`}
${budget.exceeded && html`<p class="soft">The time budget of ${budget.minutes} min was exceeded.</p>`}
${pages.unvisited.length > 0 && html`<details><summary>${plural(pages.unvisited.length, 'linked page')} not visited</summary><pre>${pages.unvisited.join('\n')}</pre></details>`}`
  );
}

/** Renders the sections that include screenshots. */
class Page {
  constructor(
    private readonly report: Report,
    private readonly gallery: Gallery,
  ) {}

  finding(found: Report['findings'][number]): Markup {
    const { attachments, folder } = this.report;
    const attested = attachments.filter(({ finding_id }) => finding_id === found.id);
    return findingCard(
      found,
      attested.map((attachment) => this.attachment(attachment)),
      folder,
      this.gallery,
    );
  }

  attachment(attachment: Attachment): Markup {
    const { file } = attachment;
    const problem = file && this.report.damaged.get(file.path);
    const link =
      file &&
      (problem
        ? html` (${file.name} is ${problem})`
        : html` (<a href="${this.gallery.isPortable ? dataUrl('application/octet-stream', readFileSync(join(this.report.folder, file.path))) : hrefOf(file.path)}" download="${file.name}">${file.name}</a>, SHA-256 ${file.sha256.slice(0, 12)}…)`);
    return html`${describeAttachment(attachment)}${link}`;
  }

  step(step: Step, index: number): Markup {
    const { tool, status, summary, error_code, method, duration_ms, changes, aimed, after } = step;
    const [headline, ...details] = (summary ?? `${tool} never finished, so its outcome is unknown.`).split('\n');
    const lines = [...details, ...(changes ?? [])];
    const before = screenshotBefore(this.report, index);
    const aim = step.before && aimed && isScreenshot(before) ? mark('aim', aimed, before.frame) : undefined;
    const change = this.gallery.changes.get(step);
    return html`<article id="step-${index + 1}">
  <header>
    <h3>${index + 1}. ${status === 'completed' ? describeCall(step) : headline}</h3>
    ${status !== 'completed' && html`<span class="tag ${status}">${error_code ?? 'unknown'}</span>`}
    <span class="soft">${[tool, method, duration_ms !== undefined && `${duration_ms} ms`].filter(Boolean).join(' · ')}</span>
  </header>
  <div class="pair">${this.figure(before, step.before ? 'Before' : 'After the previous step', aim)}${this.figure(after, 'After', change && isScreenshot(after) && mark('change', change, { ...after, x: 0, y: 0 }))}</div>
  ${lines.length > 0 && html`<pre>${lines.join('\n')}</pre>`}
</article>`;
  }

  figure(evidence: Evidence | undefined, caption: string, overlay?: Part): Part {
    const without = (why: string): Markup =>
      html`<figure><figcaption>${caption}: no screenshot. ${why}</figcaption></figure>`;
    if (!isScreenshot(evidence)) return evidence && without(evidence.missing);
    const { path, width, height } = evidence;
    const { previews, isPortable } = this.gallery;
    const image = html`<img src="${previews.get(path) ?? hrefOf(path)}" alt="${caption}" width="${width}" height="${height}" loading="lazy">${overlay}`;
    return html`<figure><figcaption>${caption}</figcaption><a${!isPortable && html` href="${hrefOf(path)}"`}>${image}</a></figure>`;
  }
}

const mark = (kind: string, rect: Rect, whole: Rect): Markup =>
  html`<span class="${kind}" style="${placeIn(whole, rect)}"></span>`;
