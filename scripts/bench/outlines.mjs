// Compares the outlines of third-party apps with the words that Tesseract reads in their screenshots.
import { execFileSync } from 'node:child_process';
import sharp from 'sharp';
import { afterJob, JOBS } from '../lib/desktop-jobs.mjs';
import { judge, printTable } from './measure.mjs';

const MIN_CONFIDENCE = 85;
// Threshold 0 is one level for the whole image, and 2 adapts to coloured bars and grey text.
const READINGS = [
  { scale: 2, psm: 11, threshold: 0 },
  { scale: 2, psm: 11, threshold: 2 },
  { scale: 3, psm: 11, threshold: 2 },
  { scale: 3, psm: 6, threshold: 2 },
];
// Their names are drawn. A button's or a field's name may be a tooltip, or meant for screen readers.
const DRAWN_NAME = /^\s*(?:text|heading|cell|column header|list item|menu|link|option) "((?:[^"\\]|\\.)*)"/;
// A dropdown may draw its option as an icon.
const VALUE = /^\s*(?:text field|text area|spin button|cell|status bar)\b.* = "((?:[^"\\]|\\.)*)"/;
const NOT_DRAWN = /\[[^\]]*out of view[,\]](?<!more out of view[,\]])/;

const wordsIn = (text) =>
  text
    .toLowerCase()
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .match(/\p{L}{3,}/gu) ?? [];

async function recognize(path, { scale, psm, threshold, inverts }) {
  const image = sharp(path).greyscale();
  const { width } = await image.metadata();
  const input = await image
    .resize(width * scale)
    .negate(inverts)
    .png()
    .toBuffer();
  const env = { ...process.env, OMP_THREAD_LIMIT: '1' };
  const tsv = execFileSync(
    'tesseract',
    ['stdin', 'stdout', '--psm', String(psm), '-c', `thresholding_method=${threshold}`, 'tsv'],
    {
      input,
      env,
      stdio: 'pipe',
    },
  );
  return String(tsv)
    .split('\n')
    .map((line) => line.split('\t'))
    .flatMap((cells) => wordsIn(cells[11] ?? '').map((word) => ({ word, confidence: Number(cells[10]) })));
}

/** Equal but for one misread or stray letter, or read only in part. */
function isAlike(read, listed) {
  const shortened = (word) => [...word].map((_, at) => word.slice(0, at) + word.slice(at + 1));
  if (listed.includes(read)) return true;
  if (Math.max(read.length, listed.length) < 4) return false;
  const [reads, lists] = [shortened(read), shortened(listed)];
  return reads.includes(listed) || lists.includes(read) || reads.some((rest, at) => rest === lists[at]);
}

async function measure({ argus }) {
  await argus.must('screen_wait_for_stable', { stable_window_ms: 1500, timeout_s: 20 });
  const { text } = await argus.must('screen_observe');
  const path = /Saved at (\S+)/.exec(text)[1];
  const lines = [];
  for (let page = text; page; ) {
    lines.push(...page.split('\n').filter((line) => /^(?:window|dialog|popover|\s)/.test(line)));
    const offset = Number(/offset[=: ]+(\d+)/.exec(page)?.[1]);
    page = offset && (await argus.must('screen_observe', { screenshot: false, offset })).text;
  }
  const passes = [];
  for (const inverts of [false, true])
    for (const reading of READINGS) passes.push(await recognize(path, { ...reading, inverts }));
  // Sure enough to count against the outline: two of the readings agree.
  const sure = passes.flatMap((pass) => [
    ...new Set(pass.flatMap(({ word, confidence }) => (confidence >= MIN_CONFIDENCE ? word : []))),
  ]);
  const onScreen = [...new Set(sure.filter((word, at) => sure.indexOf(word) < at))];
  const anyRead = passes.flat().map(({ word }) => word);
  const lacking = (from) => {
    const listed = from.flatMap((line) => (line.match(/"(?:[^"\\]|\\.)*"/g) ?? []).flatMap(wordsIn));
    // Narrow spaces are sometimes not read.
    return onScreen.filter((word) => !listed.join('').includes(word) && !listed.some((other) => isAlike(word, other)));
  };
  const drawn = lines.filter((line) => !NOT_DRAWN.test(line));
  const claimed = [
    ...new Set(
      drawn.flatMap((line) => wordsIn([DRAWN_NAME, VALUE].map((part) => part.exec(line)?.[1] ?? '').join(' '))),
    ),
  ];
  if (process.env.VERBOSE) console.log(text);
  return {
    onScreen,
    claimed,
    missing: lacking(lines),
    missingFromTree: lacking(lines.filter((line) => !/ pixels[,\]]/.test(line))),
    extra: claimed.filter((word) => !anyRead.some((read) => read.length * 2 > word.length && isAlike(read, word))),
  };
}

const results = [];
for (const [name, job] of Object.entries(JOBS))
  if (name.includes(process.argv[2] ?? '')) results.push({ name, ...(await afterJob(job, measure)) });
const percent = (part, whole) => (100 * part) / whole;
const row = (name, of) => [
  name,
  of('onScreen'),
  `${(100 - percent(of('missing'), of('onScreen'))).toFixed(1)}%`,
  `${(100 - percent(of('missingFromTree'), of('onScreen'))).toFixed(1)}%`,
  of('claimed'),
  `${percent(of('extra'), of('claimed')).toFixed(1)}%`,
];
const total = (key) => results.reduce((sum, result) => sum + result[key].length, 0);
printTable(
  ['App', 'Words on screen', 'In the outline', 'From the tree alone', 'Words in the outline', 'Not on screen'],
  [...results.map((result) => row(result.name, (key) => result[key].length)), row('All', total)],
);
for (const { name, missing, extra, onScreen, claimed } of results) {
  const [found, unseen] = [100 - percent(missing.length, onScreen.length), percent(extra.length, claimed.length)];
  judge(`${name}: ${found.toFixed(1)}% in the outline; missing: ${missing.join(' ') || 'none'}`, '95%', found >= 95);
  judge(`${name}: ${unseen.toFixed(1)}% not on screen: ${extra.join(' ') || 'none'}`, 'under 2%', unseen < 2);
}
