// A date or time field that has a part for each number. The locale decides their order.
import { title } from '../locator/describe.js';
import { ArgusError } from '../system/errors.js';
import type { UiElement } from '../tree/element.js';
import { categoryOf } from '../tree/roles.js';
import { quote } from '../tree/text.js';

type Unit = 'year' | 'month' | 'day';
export type Segment = { name: string; maximum?: number };

const ISO = /^(?:(\d{4})-(\d\d)-(\d\d))?[T ]?(?:(\d\d?):(\d\d)(?::(\d\d))?)?$/;

export const SECTION = /[\p{L}\p{N}]+/gu;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

export function segmentsOf({ children }: UiElement): UiElement[] {
  const parts = children.filter(({ role }) => categoryOf(role) === 'edit');
  return parts.length > 1 ? parts : [];
}

function unitOf({ name, maximum = 0 }: Segment): Unit | undefined {
  const named = /\b(year|month|day)\b/i.exec(name)?.[1]?.toLowerCase() as Unit | undefined;
  return (
    named ?? (maximum > 99 ? 'year' : maximum === 12 ? 'month' : maximum >= 28 && maximum <= 31 ? 'day' : undefined)
  );
}

/** What to type into each part. Undefined if the text does not fit them. */
export function textsFor(segments: Segment[], text: string): string[] | undefined {
  const [, year, month, day, hour, minute, second = '00'] = ISO.exec(text.trim()) ?? [];
  if (!year && !hour) {
    const pieces = text.match(/\d+|[ap]m\b/gi) ?? [];
    return pieces.length === segments.length ? pieces.map((piece) => piece.padStart(2, '0')) : undefined;
  }
  const dates = year ? segments.slice(0, 3).map((segment) => ({ year, month, day })[unitOf(segment) as Unit]) : [];
  const units = new Set(segments.slice(0, dates.length).map(unitOf));
  const clock = segments.slice(dates.length);
  if (units.size < dates.length || units.has(undefined) || (hour ? clock.length < 2 : clock.length > 0))
    return undefined;
  if (!hour) return dates as string[];
  const isHalfDay = clock[0]?.maximum === 12 || /\b[ap]m\b/i.test(clock.at(-1)?.name ?? '');
  const hours = String(isHalfDay ? Number(hour) % 12 || 12 : hour).padStart(2, '0');
  const numbers = [hours, minute, second].slice(0, clock.length - (isHalfDay ? 1 : 0));
  const texts = [...dates, ...numbers, ...(isHalfDay ? [Number(hour) < 12 ? 'AM' : 'PM'] : [])] as string[];
  return texts.length === segments.length && (numbers.length > 2 || second === '00') ? texts : undefined;
}

/** The same for a field that is one text, such as "1 Jan 2000". A date does not fit if that hides the order of day and month. */
export function sectionsFor(shown: string, text: string): string[] | undefined {
  const sections = shown.match(SECTION) ?? [];
  if (!ISO.test(text.trim())) {
    const pieces = text.match(SECTION) ?? [];
    return pieces.length === sections.length ? pieces : undefined;
  }
  const isYearFirst = sections[0]?.length === 4;
  const hasMonthName = sections.some((section) => MONTHS.includes(section));
  const dateUnit = (section: string, at: number): string => {
    if (MONTHS.includes(section)) return 'month';
    if (section.length === 4) return 'year';
    return isYearFirst && at === 1 ? 'month' : isYearFirst || hasMonthName ? 'day' : '';
  };
  const segments = sections.map((section, at) => ({
    name: /^[ap]m$/i.test(section) ? section : at < 3 ? dateUnit(section, at) : '',
  }));
  return textsFor(segments, text)?.map((piece, at) =>
    MONTHS.includes(sections[at] ?? '') ? (MONTHS[Number(piece) - 1] ?? piece) : piece,
  );
}

export const holds = (held: string[], texts: string[]): boolean =>
  texts.every((piece, at) => Number(held[at]) === Number(piece) || held[at]?.toLowerCase() === piece.toLowerCase());

export function confirm(context: { notes: string[] }, field: UiElement, held: string[], texts: string[]): void {
  context.notes.push('Read back: each part holds its value.');
  if (holds(held, texts)) return;
  const cause = `The ${title(field)} did not take the text: its parts hold ${held.map(quote).join(', ')}.`;
  throw new ArgusError('not_actionable', cause, 'See whether the app rejects that value on purpose.');
}

/** Throws if the text does not fit. */
export function requireTexts(field: UiElement, segments: Segment[], text: string): string[] {
  const texts = textsFor(segments, text);
  if (texts) return texts;
  throw new ArgusError(
    'invalid_argument',
    `The ${title(field)} has the parts ${segments.map(({ name }) => quote(name)).join(', ')}, which the text does not fit.`,
    'Write a date as 2026-03-31 and a time as 14:30, or give a number for each part in that order.',
  );
}
