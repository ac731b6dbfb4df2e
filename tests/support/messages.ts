// Every text in the source that a tool's reply may hold, by where it is written.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { filesUnder } from './host.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
// These write to a terminal, a page or a file.
const NO_REPLIES = /^src\/(?:cli|proxy|monitor|monitor-page|dashboard|reports|scenarios|setup|export\/playwright)\b/;

export interface Message {
  file: string;
  /** With … for each expression in it. */
  text: string;
  /** The tool in whose definition it stands. */
  tool?: string;
}

function toolAround(node: ts.Node): string | undefined {
  for (let outer = node; outer; outer = outer.parent) {
    if (!ts.isCallExpression(outer) || outer.expression.getText() !== 'defineTool') continue;
    return /\bname: '(\w+)'/.exec(outer.getText())?.[1];
  }
  return undefined;
}

function inScript(file: string, source: string): Message[] {
  const found: Message[] = [];
  const visit = (node: ts.Node): void => {
    const text = ts.isStringLiteralLike(node)
      ? node.text
      : ts.isTemplateExpression(node) &&
        [node.head, ...node.templateSpans.map(({ literal }) => literal)].map((part) => part.text).join('…');
    if (text) found.push({ file, text, tool: toolAround(node) });
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true));
  return found;
}

export function allMessages(): Message[] {
  return ['src', 'swift-helper/Sources']
    .flatMap((folder) => filesUnder(ROOT + folder))
    .map((path) => path.slice(ROOT.length))
    .filter((file) => /\.(?:ts|swift)$/.test(file) && !NO_REPLIES.test(file))
    .flatMap((file) => {
      const source = readFileSync(ROOT + file, 'utf8');
      if (file.endsWith('.ts')) return inScript(file, source);
      return [...source.matchAll(/"((?:[^"\\\n]|\\.)*)"/g)].map(([, text]) => ({ file, text }));
    })
    .filter(({ text }) => /\w \w/.test(text));
}
