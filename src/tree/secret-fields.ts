// Decides which fields of a snapshot are secret. A field that was masked once stays secret.
import { isSecretLabel, looksLikePassword, mentionsSecret } from '../secrets/classifier.js';
import { type Snapshot, type UiElement, windowOf } from './element.js';
import { area, intersection } from './geometry.js';
import type { Role } from './roles.js';
import { shownSecrets } from './shown-secrets.js';

const FIELDS: Role[] = ['text field', 'text area', 'spin button', 'password field'];
const MAX_REMEMBERED = 200;
const MIN_EDITED_LENGTH = 4;
const MIN_FOUND_LENGTH = 8;
// A word or a row of stars may be a stand-in. Hiding it everywhere would garble the app's own text.
const STAND_IN = /^(?:\p{L}{1,11}|(.)\1*)$/u;
// What an app draws itself in place of a secret.
const DOTS = /^(?:[•●∙]{3,}|\*{6,})$/;

/** A secret field as it was last seen. */
interface Sighting extends Pick<UiElement, 'name' | 'aliases' | 'frame' | 'value'> {
  view: string;
  /** The ids and names of the ordinary fields that showed with it. */
  others: Set<string>;
}

export class SecretFields {
  private readonly sightings = new Map<string, Sighting>();
  /** The values of the secret fields in the last snapshot. */
  private last = new Map<string, string>();
  /** The same for the other fields, which may yet be masked. */
  private shown = new Map<string, string | undefined>();
  /** The texts that were dots when they were last seen. */
  private readonly dotted = new Set<string>();
  private readonly added = new Set<string>();

  /** `onSecret` is told of secrets that were not typed as such: generated, filled in by the app, or edited. */
  constructor(private readonly onSecret: (...texts: string[]) => void = () => {}) {}

  /** For an ordinary field into which a secret has strayed. */
  add(id: string): void {
    this.added.add(id);
  }

  /** Makes each secret field a password field without a value. `page` names the view, where a window's title does not. */
  mark({ elements }: Snapshot, page?: string): void {
    this.learnRevealedTexts(elements);
    const keys = shownSecrets(elements);
    if (keys.length > 0) this.onSecret(...keys);
    const fields = elements.filter(({ role }) => FIELDS.includes(role));
    const viewOf = (field: UiElement): string => page ?? windowOf(field).name;
    const present = new Set(fields.map(({ id }) => id));
    const gone = [...this.sightings].filter(([id]) => !present.has(id));
    const masked = new Set(
      fields.filter(
        (field) =>
          field.role === 'password field' ||
          showsOwnDots(field) ||
          this.added.has(field.id) ||
          this.sightings.has(field.id) ||
          gone.some(([id, old]) => replaces(field, old, viewOf(field) === old.view, this.last.has(id))),
      ),
    );
    const others = new Set(fields.flatMap((field) => (masked.has(field) ? [] : [field.id, field.name])));
    for (const field of masked) {
      const { id, name, aliases, frame, value } = field;
      this.sightings.delete(id);
      this.sightings.set(id, { name, aliases, frame, value, view: viewOf(field), others });
    }
    for (const [id] of gone.slice(0, -MAX_REMEMBERED)) this.sightings.delete(id);

    const secret = fields.filter((field) => (masked.has(field) && !showsOwnDots(field)) || isLabelledSecret(field));
    const { last, shown } = this;
    this.shown = new Map(fields.filter((field) => !secret.includes(field)).map(({ id, value }) => [id, value]));
    this.last = new Map(secret.map(({ id, value = '' }) => [id, value]));
    for (const field of secret) {
      const [value = '', before] = [field.value ?? shown.get(field.id), last.get(field.id)];
      if (field.role === 'text area') field.multiline = true;
      if (field.value && field.role !== 'password field') field.withheld = true;
      field.role = 'password field';
      field.value = undefined;
      const isNew =
        value !== before && value.length >= (before || shown.has(field.id) ? MIN_EDITED_LENGTH : MIN_FOUND_LENGTH);
      if (isNew && !STAND_IN.test(value)) this.onSecret(value);
    }
  }

  /** A balance or a name may be behind dots too, and is no secret from a tester. */
  private learnRevealedTexts(elements: UiElement[]): void {
    for (const { id, role, name } of elements) {
      if (role !== 'text' && role !== 'cell') continue;
      if (DOTS.test(name)) this.dotted.add(id);
      else if (this.dotted.delete(id) && looksLikePassword(name)) this.onSecret(name);
    }
  }
}

/** It has nothing to hide until it is revealed. */
const showsOwnDots = ({ role, value = '' }: UiElement): boolean => role !== 'password field' && DOTS.test(value);

/** "Show password" may swap in another element, or load the page again. */
function replaces(field: UiElement, old: Sighting, isSameView: boolean, wasJustThere: boolean): boolean {
  if (field.isOrdinary || old.others.has(field.id)) return false;
  const isKnownByName = field.name !== '' && old.others.has(field.name);
  const isAlike = (field.name !== '' && field.name === old.name) || (!!field.value && field.value === old.value);
  if (isSameView && isAlike && !isKnownByName) return true;
  const overlap = field.frame && old.frame && intersection(field.frame, old.frame);
  if (!overlap || !field.frame || area(overlap) < area(field.frame) / 2) return false;
  if (isSameView && field.name === old.name) return true;
  if (!wasJustThere || isKnownByName) return false;
  const labels = [field.name, ...field.aliases].filter(Boolean);
  const sharesLabel = [old.name, ...old.aliases].some((label) => label && labels.some((own) => own.startsWith(label)));
  return sharesLabel || (isSameView && (!field.name || !old.name));
}

/** Not every secret is masked. The visible name outranks a placeholder or a name in code. */
function isLabelledSecret({ name, aliases, isOrdinary }: UiElement): boolean {
  if (isOrdinary) return false;
  return mentionsSecret(name) ? isSecretLabel(name) : aliases.some(isSecretLabel);
}
