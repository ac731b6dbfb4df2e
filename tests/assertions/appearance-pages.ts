// Pages for a viewport 375 px wide, each with what an assertion about "Target text here" has to say.
export const TARGET = 'Target text here';

const T = TARGET;
const box = (style, inner = T) => `<div style="${style}">${inner}</div>`;
const frame = (html, style = '') => `<iframe style="${style}" srcdoc="${html.replaceAll('"', '&quot;')}"></iframe>`;
const LINE = 'width:70px;white-space:nowrap';
const TALL = box('height:1500px', '');
const WIDE = `<table style="width:600px"><tr><td style="width:450px">Task<td>${T}</table>`;
const COVER = 'position:absolute;top:0;left:60px;width:200px;height:60px';

export const VISIBILITY: [name: string, html: string, expected: string | RegExp][] = [
  ['plain text', `<p>Target <b>text</b> here</p>`, 'passed'],
  ['a tight line', box('line-height:1;overflow:hidden;font-size:30px'), 'passed'],
  ['an ellipsis that is not needed', box('display:inline-block;overflow:hidden;text-overflow:ellipsis'), 'passed'],
  ['text below the fold', TALL + T + TALL, 'passed'],
  ['text far down a pane', box('height:90px;overflow:auto;border:1px solid', TALL + T), 'passed'],
  ['a wide table in a pane', box('overflow-x:auto', WIDE), 'passed'],
  [
    'text under a sticky header just now',
    `${box('position:sticky;top:0;height:90px;background:red', 'Top')}<p>${T}</p>${TALL}<script>scrollTo(0, 80)</script>`,
    'passed',
  ],
  ['a menu that escapes its clipping parent', box('overflow:hidden;height:5px', box('position:absolute')), 'passed'],
  [
    'a button with a badge and text for screen readers',
    `<button aria-label="${T}" style="position:relative;padding:12px">Go<span style="position:absolute;width:1px;height:1px;overflow:hidden">to the cart</span><b style="position:absolute;top:-5px;right:-5px;background:red">3</b></button>`,
    'passed',
  ],
  [
    'a card under a stretched link',
    box(
      'position:relative',
      `<p>${T}</p><a href="#" style="background:red">More</a><style>a::after{content:'';position:absolute;inset:0}</style>`,
    ),
    'passed',
  ],
  [
    'a restyled checkbox',
    `<label><input type=checkbox style="position:absolute;opacity:0"><i style="display:inline-block;position:relative;width:20px;height:20px;background:red"></i>${T}</label>`,
    'passed',
  ],
  ['a field with a long value', `<input aria-label="${T}" value="${'long '.repeat(30)}">`, 'passed'],
  ['a dialog', `<dialog id=d>${T}</dialog><script>d.showModal()</script>`, 'passed'],
  ['a frame below the fold', TALL + frame(TALL + T), 'passed'],
  ['right-to-left text', `<html dir=rtl><p>${T}</p>`, 'passed'],
  ['a wide table', WIDE, /failed.*past the right edge of the viewport, so the page scrolls sideways/],
  ['a clipping ancestor', box('width:70px;overflow:hidden', box('width:300px')), /failed.*clipped.*right edge of div/],
  ['an ellipsis', box(`${LINE};overflow:hidden;text-overflow:ellipsis`), /failed.*ellipsis/],
  [
    'a line clamp',
    box('width:50px;display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden'),
    /failed.*after line 2/,
  ],
  ['a low box', box('height:9px;overflow:hidden'), /failed.*bottom edge/],
  ['text that spills', box(`${LINE};border:1px solid`), /failed.*outside its container/],
  ['a narrow input button', `<input type=button value="${T}" style="width:50px">`, /failed.*cut off/],
  ['a cover', T + box(`${COVER};background:red`, ''), /failed.*covered by div/],
  ['a cover that lets clicks through', T + box(`${COVER};background:red;pointer-events:none`, ''), /failed.*covered/],
  [
    'a fixed footer',
    `${TALL}<button>${T}</button>${box('position:fixed;bottom:0;left:0;right:0;height:60px;background:red', '')}`,
    /failed.*covered/,
  ],
  [
    'text behind a dialog',
    `${T}<dialog id=d>Sure?</dialog><script>d.showModal()</script>`,
    /failed.*covered by dialog/,
  ],
  ['an ellipsis in a frame', frame(box(`${LINE};overflow:hidden;text-overflow:ellipsis`)), /failed.*ellipsis/],
  ['a covered frame', frame(T) + box(`${COVER};background:red`, ''), /failed.*covered/],
  [
    'rotated text',
    box('width:60px;height:60px;overflow:hidden', box('rotate:45deg;white-space:nowrap')),
    /inconclusive.*rotated/,
  ],
];

export const CONTRAST: typeof VISIBILITY = [
  ['grey that just passes', box('color:#767676'), 'passed'],
  ['white on a dark gradient', TALL + box('color:#fff;background:linear-gradient(#003,#500)'), 'passed'],
  ['a dark colour scheme', `<meta name=color-scheme content=dark>${T}`, 'passed'],
  ['a plain button', `<button>${T}</button>`, 'passed'],
  ['a plain input button', `<input type=submit value="${T}">`, 'passed'],
  [
    'white on a sibling',
    box('position:absolute;inset:0;height:50px;background:#000', '') + box('position:relative;color:#fff'),
    'passed',
  ],
  ['grey that just fails', box('color:#777'), /failed.*of 4\.47:1/],
  ['pale text', box('color:#e2e2e2'), /failed.*of 1\.29:1/],
  ['one pale word', `<p>Target text <a style="color:#e2e2e2">here</a></p>`, /failed.*of 1\.29:1/],
  ['translucent text', box('opacity:.4'), /failed.*of 2\.8\d:1/],
  ['white on white', box('color:#fff'), /failed.*of 1:1/],
  ['white on a pale gradient', box('color:#fff;background:linear-gradient(90deg,#ccc,#eee)'), /failed/],
  ['a pale placeholder', `<style>::placeholder{color:#e2e2e2}</style><input placeholder="${T}">`, /failed.*of 1\.29:1/],
  ['pale text in a frame', TALL + frame(box('color:#e2e2e2')), /failed.*of 1\.29:1/],
  ['white with a shadow', box('color:#fff;text-shadow:0 0 2px #000'), /inconclusive/],
  ['a gradient in the letters', box('color:transparent;background:linear-gradient(red,blue) text'), /inconclusive/],
];
