// Ids differ between documents, so that one from before a navigation names nothing after it.
const DOCUMENT = Math.random().toString(36).slice(2, 7);

const ids = new WeakMap<Node, string>();
let lastNumber = 0;
let listed = new Map<string, Node>();

export function idOf(node: Node): string {
  const id = ids.get(node) ?? `${DOCUMENT}${++lastNumber}`;
  ids.set(node, id);
  listed.set(id, node);
  return id;
}

/** Pages replace a text node to change its words, so a text is known by its place in its element. */
export function textIdOf(text: Text, parent: Element, place: number): string {
  const id = `${idOf(parent)}.${place}`;
  listed.set(id, text);
  return id;
}

/** Undefined once it has left the document. */
export function nodeOf(id: string): Node | undefined {
  const node = listed.get(id);
  return node?.isConnected ? node : undefined;
}

/** Each read lists its nodes anew, so nothing that the page has dropped is kept alive. */
export function forgetListed(): void {
  listed = new Map();
}
