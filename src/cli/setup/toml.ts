import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import { isMapping } from '../../steps/parse.js';
import { lineEndOf, type Syntax, Unparsable } from './syntax.js';

interface Pair {
  node: AST.TOMLKeyValue;
  /** The path of the enclosing table. */
  tablePath: unknown[];
  path: unknown[];
}

/** Can add a table, or set a key in an existing table in any TOML notation. */
export const toml: Syntax = {
  name: 'TOML',

  parse: (text) => getStaticTOMLValue(treeOf(text)),

  set(text, path, value) {
    const eol = lineEndOf(text);
    if (isMapping(value)) {
      const table = [`[${path.join('.')}]`, ...Object.entries(value).map(assignment), ''].join(eol);
      return text.trim() ? text.trimEnd() + eol + eol + table : table;
    }
    const splice = (from: number, to: number, piece: string): string => text.slice(0, from) + piece + text.slice(to);
    const { body } = treeOf(text).body[0];
    const pairs = body.flatMap((node) =>
      node.type === 'TOMLTable' ? pairsIn(node.body, node.resolvedKey) : pairsIn([node], []),
    );
    const present = pairs.find((pair) => isSame(pair.path, path));
    if (present) return splice(...present.node.value.range, written(value));

    const parent = path.slice(0, -1);
    const sibling = pairs.findLast(
      (pair) =>
        pair.path.length > parent.length && pair.tablePath.length <= parent.length && startsWith(pair.path, parent),
    );
    const added = assignment([path.slice((sibling?.tablePath ?? parent).length).join('.'), value]);
    const last = sibling?.node ?? body.find((node) => node.type === 'TOMLTable' && isSame(node.resolvedKey, parent));
    if (!last) return toml.set(text, parent, { [path.at(-1) as string]: value });
    const end = last.range[1];
    if (last.parent.type === 'TOMLInlineTable') return splice(end, end, `, ${added}`);
    const lineEnd = end + text.slice(end).search(/\r?\n|$/);
    return splice(lineEnd, lineEnd, eol + added);
  },
};

function treeOf(text: string): AST.TOMLProgram {
  try {
    return parseTOML(text, { tomlVersion: 'latest' });
  } catch (error) {
    throw error instanceof ParseError ? new Unparsable(error.lineNumber) : error;
  }
}

function pairsIn(nodes: AST.TOMLKeyValue[], tablePath: unknown[]): Pair[] {
  return nodes.flatMap((node) => {
    const path = [...tablePath, ...getStaticTOMLValue(node.key)];
    return [
      { node, tablePath, path },
      ...(node.value.type === 'TOMLInlineTable' ? pairsIn(node.value.body, path) : []),
    ];
  });
}

const startsWith = (path: unknown[], start: unknown[]): boolean => start.every((key, index) => path[index] === key);
const isSame = (path: unknown[], other: unknown[]): boolean => path.length === other.length && startsWith(path, other);
const assignment = ([key, value]: [string, unknown]): string => `${key} = ${written(value)}`;

/** JSON strings are valid TOML strings. */
function written(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(written).join(', ')}]`;
  return isMapping(value) ? `{ ${Object.entries(value).map(assignment).join(', ')} }` : JSON.stringify(value);
}
