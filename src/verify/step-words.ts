import type { Move } from '../actions/index.js';
import { formatChord } from '../actions/shared/chords.js';
import { clip, quote } from '../tree/text.js';

/** `type "Ada" into "Name"` */
export function inWords(move: Move): string {
  const said = (value: string): string => quote(clip(value, 100));
  // A line of an outline has its own quotes.
  const named = (target: string): string => (/^[a-z ]+ "[^\n]*$/.test(target) ? clip(target, 150) : said(target));
  if (move.kind === 'type' && move.target === 'terminal') return `type ${said(move.text)}`;
  if (move.kind === 'type' || move.kind === 'paste')
    return `${move.kind} ${said(move.text)} into ${named(move.target)}`;
  if (move.kind === 'select') return `select ${said(move.value)} in ${named(move.target)}`;
  if (move.kind === 'keys') return `press ${move.chords.map(formatChord).join(' ')}`;
  if (move.kind === 'press') return `press ${move.key}`;
  if (move.kind === 'navigate') return `open ${said(move.url)}`;
  if (move.kind === 'form') return `fill in ${move.fields.map(([field]) => said(field)).join(', ')} and submit`;
  const verb = move.kind === 'click' && move.count === 2 ? 'double-click' : move.kind.replace('_', ' ');
  return 'target' in move && move.target ? `${verb} ${named(move.target)}` : verb;
}
