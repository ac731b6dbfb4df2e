import { FINDING_STYLE } from './finding-style.js';
import { html, Markup } from './markup.js';

const STYLE = new Markup(`
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b1f27; --soft: #5c6575; --line: #dde1e8;
  --accent: #2457d6; --bad: #c0282d; --warn: #a85b00; --good: #1a7540; }
@media (prefers-color-scheme: dark) { :root { --page: #14161b; --card: #1d2027; --ink: #e7e9ee; --soft: #9aa3b4;
  --line: #313642; --accent: #86a9ff; --bad: #ff8a8a; --warn: #f0b35e; --good: #74d39b; } }
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 32px 24px 64px; max-width: 1200px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0 0 4px; font-size: 28px; } h2 { margin: 40px 0 12px; font-size: 20px; } h3 { margin: 0; font-size: 16px; }
h4 { margin: 12px 0 2px; font-size: 13px; color: var(--soft); }
a { color: var(--accent); } p { margin: 6px 0; white-space: pre-wrap; } ol, ul { margin: 4px 0; padding-left: 24px; }
.soft, figcaption { color: var(--soft); font-size: 13px; }
.facts { display: flex; flex-wrap: wrap; gap: 12px; margin: 20px 0 0; }
.facts div { flex: 1 1 140px; } .facts dt { color: var(--soft); font-size: 13px; } .facts dd { margin: 0; font-size: 22px; font-weight: 600; }
article, .facts div { padding: 14px 18px; background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
article { margin: 12px 0; } article:target { border-color: var(--accent); }
article > header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 4px 10px; }
.tag { padding: 0 9px; border: 1px solid; border-radius: 99px; color: var(--soft); font-size: 12px; font-weight: 600; white-space: nowrap; }
.critical, .high, .error, .fail { color: var(--bad); } .medium, .started, .untested, .in_progress, .blocked, .intermittent { color: var(--warn); }
.pass { color: var(--good); } .verified { color: var(--card); background: var(--ink); border-color: var(--ink); } a.tag { text-decoration: none; }
#not_reproduced h3 { color: var(--soft); font-weight: 500; }
.notice { margin: 20px 0; padding: 10px 18px; color: var(--warn); border: 1px solid; border-radius: 10px; }
table { width: 100%; border-collapse: collapse; } td, th { padding: 8px 16px 8px 0; text-align: left; vertical-align: baseline; border-top: 1px solid var(--line); } td:first-child, td.figure { width: 1%; white-space: nowrap; }
 details { margin-top: 10px; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); gap: 16px; margin-top: 10px; }
figure { margin: 0; } figure a { position: relative; display: inline-block; max-width: 100%; overflow: hidden; vertical-align: top; }
img { display: block; max-width: 100%; height: auto; border-radius: 4px; outline: 1px solid var(--line); outline-offset: -1px; }
.aim, .change { position: absolute; border: 2px solid #e5252b; border-radius: 3px; box-shadow: 0 0 0 1px #fff; } .change { border: 2px dashed #2457d6; }
pre { margin: 10px 0 0; padding: 8px 12px; max-height: 190px; overflow: auto; background: var(--page); border-radius: 6px;
  font: 12.5px/1.5 ui-monospace, monospace; white-space: pre-wrap; }
.pair pre { max-height: 520px; }
@media (max-width: 640px) { body { padding: 20px 12px 40px; } article, .facts div { padding: 10px 14px; } h2 { margin-top: 28px; }
  .facts { gap: 8px; } .facts dd { font-size: 18px; } td, th { padding-right: 8px; }
  tr { display: flex; flex-wrap: wrap; align-items: baseline; padding: 6px 0; border-top: 1px solid var(--line); }
  td, th, td:first-child, td.figure { width: auto; padding-block: 2px; border: 0; } }
${FINDING_STYLE}`);

/** A page that can run no script and load nothing from the network. */
export function pageOf(title: string, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
${body}
</html>
`.source;
}
