// The index and the findings of the HTML report.
import { isScreenshot } from '../ledger/records.js';
import { readTest } from './exported-tests.js';
import { bySeverity, type Figure, type FindingView } from './finding-view.js';
import { dataUrl, type Gallery, hrefOf } from './gallery.js';
import { html, type Markup } from './markup.js';
import type { Report } from './report.js';

type Part = Markup | false | undefined | '';

const tags = ({ severity, verdict, verdictLabel }: FindingView): [Markup, Markup] => [
  html`<span class="tag ${severity}">${severity}</span>`,
  html`<span class="tag ${verdict}">${verdictLabel}</span>`,
];

export function findingIndex({ findings }: Report): Markup {
  const rows = bySeverity(findings.map(({ view }) => view)).map((view) => {
    const { id, title, verdict, url, page } = view;
    const [severityTag, verdictTag] = tags(view);
    return html`<li${verdict === 'not_reproduced' && html` class="refuted"`}>${severityTag}<a href="#${id}">${title}</a>${verdictTag}<span class="address" title="${url}">${page}</span></li>`;
  });
  return html`<nav><h2>Findings</h2><ol class="index" aria-label="Findings by severity">${rows}</ol></nav>`;
}

const numbered = (steps: string[]): Markup => html`<ol>${steps.map((step) => html`<li>${step}</li>`)}</ol>`;

const outcome = ({ expected, actual }: Pick<FindingView, 'expected' | 'actual'>): Part =>
  (expected || actual) &&
  html`<dl class="outcome">${expected && html`<dt>Expected</dt><dd>${expected}</dd>`}${actual && html`<dt class="actual">Actual</dt><dd>${actual}</dd>`}</dl>`;

export function findingCard(
  { view, trail }: Report['findings'][number],
  attested: Markup[],
  folder: string,
  gallery: Gallery,
): Markup {
  const { id, title, type, url, description, expected, actual, check, steps, reportedSteps, minimalSteps } = view;
  const [first, ...others] = view.figures.map((each) => figure(each, gallery));
  const claims =
    (expected || actual || check) &&
    html`<div>
      ${(expected || actual) && html`<h4>The agent's report</h4>${outcome(view)}`}
      ${check && html`<h4>Argus's check</h4>${outcome(check)}<p${check.basis && html` class="soft"`}>${check.result}</p>`}
      ${check?.basis && html`<p class="basis" data-basis="${check.basis}">Basis: ${check.basis}. ${check.basisMeaning}</p>`}
    </div>`;
  return html`<article class="finding" id="${id}">
  <header><h3>${title}</h3>${tags(view)}<span class="soft">${[id, type].filter(Boolean).join(' · ')}</span></header>
  <p class="address">${url}</p>
  ${description && html`<p>${description}</p>`}
  <div class="halves">
    ${claims}
    <div>
      ${steps.length > 0 && html`<h4>Steps</h4>${numbered(steps)}`}
      ${minimalSteps.length > 0 && html`<h4>Minimal steps</h4>${numbered(minimalSteps)}`}
      ${reportedSteps.length > 0 && html`<details><summary>As the agent worded them</summary>${numbered(reportedSteps)}</details>`}
      ${attested.length > 0 && html`<h4>Attested</h4><ul>${attested.map((each) => html`<li>${each}</li>`)}</ul>`}
    </div>
  </div>
  <div class="halves">${first}${animation(view, gallery)}${others}</div>
  <footer>
    ${view.tests.map((test) => testLink(test, folder, gallery))}
    ${view.testHint && html`<p class="soft">No test. ${view.testHint}</p>`}
    ${trail.length > 0 && html`<p class="soft">In the trail from <a href="#step-${trail[0]}">action ${trail[0]}</a>.</p>`}
  </footer>
</article>`;
}

function figure(
  { caption, screenshot, sizeStyle, markStyle, style }: Figure & { style?: string },
  { previews, isPortable }: Gallery,
): Markup {
  const around = (content: Markup): Markup =>
    html`<figure${style && html` style="${style}"`}><figcaption title="${caption}">${caption}</figcaption>${content}</figure>`;
  const without = (why: string): Markup => around(html`<p class="soft">No screenshot. ${why}</p>`);
  if (!isScreenshot(screenshot)) return without(screenshot.missing);
  const { path } = screenshot;
  return around(
    html`<a class="shot" style="${sizeStyle}"${!isPortable && html` href="${hrefOf(path)}"`}><img src="${previews.get(path) ?? hrefOf(path)}" alt="${caption}" loading="lazy">${markStyle && html`<span class="failing" style="${markStyle}"></span>`}</a>`,
  );
}

function animation({ id, animation: frames }: FindingView, gallery: Gallery): Part {
  const radio = html`type="radio" name="animation-${id}"`;
  const choices = frames.map(({ style, caption }, index) => {
    const label = `Frame ${index + 1}: ${caption}`;
    return html`<label style="${style}" title="${label}"><input ${radio} value="${index + 1}" aria-label="${label}">${index + 1}</label>`;
  });
  return (
    frames.length > 0 &&
    html`<div class="animation"><div class="frames">${frames.map((frame) => figure(frame, gallery))}</div>
<div class="controls" role="radiogroup" aria-label="Animation"><label><input ${radio} value="play">Play</label><label><input ${radio} value="pause">Pause</label>${choices}</div></div>`
  );
}

/** A portable report carries the test inside it. */
function testLink(test: FindingView['tests'][number], folder: string, gallery: Gallery): Markup {
  const { path, name, isMissing, warning } = test;
  if (isMissing) return html`<p class="soft">The test ${name} is missing.</p>`;
  const href = gallery.isPortable
    ? dataUrl('application/octet-stream', Buffer.from(readTest(folder, path) ?? ''))
    : hrefOf(path);
  return html`<p>Test: <a href="${href}" download="${name}">${name}</a>${warning}</p>`;
}
