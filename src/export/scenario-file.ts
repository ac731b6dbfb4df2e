// A verified desktop finding as a scenario that fails while the symptom is there.
import { Document, isMap, isSeq } from 'yaml';
import type { Move } from '../actions/index.js';
import { formatChord } from '../actions/shared/chords.js';
import { inputName } from '../actions/shared/secrets.js';
import type { Symptom } from '../ledger/receipts.js';
import type { Finding } from '../ledger/records.js';
import { PLACEHOLDER } from '../secrets/redaction.js';

const variable = (name: string): string => `\${${name}}`;

function stepOf(move: Move): object {
  const { button, count } = move as { button?: string; count?: number };
  const clicking = { ...(button && button !== 'left' && { button }), ...(count && count > 1 && { count }) };
  switch (move.kind) {
    case 'click':
      return { click: Object.keys(clicking).length > 0 ? { target: move.target, ...clicking } : move.target };
    case 'type':
      return { type: { into: move.target, text: move.text, mode: move.mode } };
    case 'keys':
      return { press: move.chords.length > 1 ? move.chords.map(formatChord) : move.chords.map(formatChord)[0] };
    case 'scroll':
      return { scroll: { direction: move.direction, amount: move.amount, target: move.target || undefined } };
    case 'relaunch':
      return { relaunch: move.command ? { app: move.command.target, args: move.command.args } : true };
    case 'click_at':
      return { click_at: { ...move.at, ...clicking, hold_ms: move.holdMs || undefined } };
    case 'hover_at':
      return { hover_at: move.at };
    case 'type_at':
      return { type_at: { ...move.at, text: move.text } };
    case 'drag':
      return {
        drag_at: {
          from_x: move.from.x,
          from_y: move.from.y,
          to_x: move.to.x,
          to_y: move.to.y,
          duration_ms: move.durationMs,
        },
      };
    default:
      throw new Error(`a desktop app has no action ${move.kind}`);
  }
}

function assertionsOf(symptom: Symptom, isTyped: boolean): object[] {
  if (!('text' in symptom)) return [{ still_running: true }];
  const { text, anchor, kind } = symptom;
  const fields = isTyped && { in_fields: false };
  // Without `within: 0`, a message that goes away by itself would pass.
  if (kind === 'present') return [{ text_absent: { text, anchor, ...fields, within: 0 } }];
  return [{ text_visible: fields ? { text, ...fields } : text }];
}

export interface Replay {
  start: { target: string; args: string[] };
  moves: Move[];
  symptom: Symptom;
  /** The symptom's text was typed since the last start, so that a field holds it proves nothing. */
  isTyped: boolean;
}

export function scenarioFile(
  { id, title }: Finding,
  { start, moves, symptom, isTyped }: Replay,
): { source: string; manual: string[]; inputs: string[] } {
  const [inputs, manual]: [string[], string[]] = [[], []];
  const written = (value: object, onSecret: () => string): object =>
    JSON.parse(
      JSON.stringify(value, (_, item) =>
        typeof item === 'string' ? item.replaceAll('${', () => '$${').replaceAll(PLACEHOLDER, onSecret) : item,
      ),
    );
  const asInput = (): string => {
    inputs.push(inputName(inputs.length + 1));
    return variable(inputName(inputs.length));
  };
  const byHand = (what: string) => (): string => {
    manual.push(what);
    return variable('SET_THIS');
  };
  const steps = moves.map((move) =>
    written(
      stepOf(move),
      move.kind === 'type' || move.kind === 'type_at' ? asInput : byHand(`a secret in a ${move.kind} step`),
    ),
  );
  const document = new Document({
    version: 1,
    name: title,
    target: written(
      { app: start.target, args: start.args.length > 0 ? start.args : undefined },
      byHand("a secret in the app's arguments"),
    ),
    steps: [
      ...steps,
      ...assertionsOf(symptom, isTyped).map((assertion) => written(assertion, byHand('a secret in the assertion'))),
    ],
  });
  const list = document.get('steps');
  for (const step of isSeq(list) ? list.items : []) {
    const value = isMap(step) && step.items[0]?.value;
    if (isMap(value) || isSeq(value)) value.flow = true;
  }
  document.commentBefore = ` Exported by Argus from the finding ${id}. It fails while the symptom is there.`;
  return { source: document.toString({ lineWidth: 0 }), manual: [...new Set(manual)], inputs };
}
