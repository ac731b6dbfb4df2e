// The styles of the index and of a finding, for the report and the dashboard alike.
import { MAX_ANIMATION_FRAMES } from './finding-view.js';

const chosenFrames = Array.from(
  { length: MAX_ANIMATION_FRAMES },
  (_, index) => `.animation:has([value="${index + 1}"]:checked) .frames > :nth-child(${index + 1})`,
);

// The animation needs no script. Its frames lie on top of each other, and each one's easing is 1 only from --from
// to --to. The controls are radio buttons.
export const FINDING_STYLE = `
.index { margin: 0 0 12px; padding: 0 16px; list-style: none; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.index li { display: grid; grid-template-columns: 80px minmax(0, 1fr) 132px minmax(0, 22%); gap: 2px 12px; align-items: baseline; padding: 9px 0; }
.index li + li { border-top: 1px solid var(--line); }
.index .tag { justify-self: start; }
.index a { color: var(--accent); font-weight: 600; text-decoration: none; } .index a:hover { text-decoration: underline; }
.index .refuted a { color: var(--soft); font-weight: 400; }
.index .address { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.address { color: var(--soft); font: 12.5px/1.6 ui-monospace, monospace; }
.finding { container-type: inline-size; scroll-margin-top: 64px; }
.finding > header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 10px; }
.finding h3 { margin: 0; font-size: 17px; }
.finding h4 { margin: 14px 0 4px; color: var(--soft); font-size: 13px; }
.finding p { margin: 4px 0; white-space: pre-wrap; }
.finding a { color: var(--accent); }
.finding :is(ol, ul) { margin: 4px 0; padding-left: 26px; } .finding li::marker { color: var(--soft); }
.finding details { margin-top: 6px; color: var(--soft); font-size: 13px; } .finding summary { cursor: pointer; }
.finding > footer { margin-top: 14px; padding-top: 8px; border-top: 1px solid var(--line); }
.halves { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0 24px; }
.outcome { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 2px 12px; margin: 4px 0; }
.outcome dt { color: var(--good); font-weight: 600; white-space: nowrap; } .outcome dt.actual { color: var(--bad); }
.outcome dd { margin: 0; white-space: pre-wrap; }
.finding .basis { color: var(--soft); font-size: 13px; } .finding .basis[data-basis="static"] { color: var(--warn); font-weight: 600; }
.finding figure { margin: 14px 0 0; }
.finding .shot { position: relative; display: block; width: 100%; margin-top: 4px; overflow: visible; }
.finding .shot img { width: 100%; height: 100%; max-height: none; margin: 0; }
.failing { position: absolute; border-radius: 1px; outline: 2px solid #e5252b; outline-offset: 2px; box-shadow: 0 0 0 5px #fff9; }
.frames { display: grid; grid-template-columns: minmax(0, 1fr); }
.frames > figure { grid-area: 1 / 1; visibility: hidden; animation-name: frame; }
.frames figcaption { overflow: hidden; color: var(--ink); text-overflow: ellipsis; white-space: nowrap; }
.controls { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; }
.controls label { position: relative; display: block; min-width: 28px; margin: 0; padding: 3px 9px; border: 1px solid var(--line); border-radius: 6px; font-size: 12.5px; text-align: center; }
.controls label[style] { animation-name: current; }
.controls input { position: absolute; inset: 0; width: 100%; height: 100%; margin: 0; opacity: 0; cursor: pointer; }
.controls label:has(:checked) { color: var(--card); background: var(--accent); }
.controls label:has(:focus-visible) { outline: 2px solid var(--accent); outline-offset: 1px; }
.frames > figure, .controls label[style] { animation-duration: var(--loop); animation-iteration-count: infinite;
  animation-timing-function: linear(0 0% var(--from), 1 var(--from) var(--to), 0 var(--to) 100%); }
@keyframes frame { to { visibility: visible; } }
@keyframes current { to { border-color: var(--accent); box-shadow: inset 0 0 0 1px var(--accent); } }
.animation:has([value="pause"]:checked) :is(figure, label) { animation-play-state: paused; }
.animation:has(label[style] :checked) :is(figure, label) { animation-name: none; }
${chosenFrames.join(',\n')} { visibility: visible; }
@media (prefers-reduced-motion: reduce), print {
  .animation:not(:has(:checked)) :is(figure, label) { animation-name: none; }
  .animation:not(:has(:checked)) .frames > :last-child { visibility: visible; }
}
@container (min-width: 640px) { .halves { grid-template-columns: repeat(2, minmax(0, 1fr)); } }
@media (max-width: 640px) {
  .index li { grid-template-columns: auto auto minmax(0, 1fr); gap: 4px 6px; }
  .index a { grid-area: 1 / 1 / 2 / 4; }
}
`;
