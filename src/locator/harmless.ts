// The labels that a lone verb may stand for. The verbs and the shape of the rest are allow-lists, so a label in
// another language, or of another shape, is refused.
import { normalize, setOf } from '../tree/text.js';
import { withoutDecoration } from './decoration.js';
import { hasDrasticWord, hasNegation, hasRiskyVerb, isDestructiveLabel } from './destructive.js';

const HARMLESS_VERBS = setOf('save add create new edit rename open show view search find bold italic underline');
// A form's own button. Those in other languages count only as the whole label.
const SUBMITTING =
  /^(?:save|submit|send|add|create|update|apply|search|continue|next|register|(?:sign|log) ?in|sign ?up|ok)(?= |$)/;
const SUBMITTING_ELSEWHERE = setOf(
  'speichern absenden senden enregistrer envoyer valider guardar enviar salva invia salvar opslaan verzenden zapisz wyślij сохранить отправить 保存 送信 提交 저장',
);
const LINKING_WORDS = setOf('a an the this my your our new more another to for in into as on from of with by at');
const SHORT_NOUNS = setOf(
  'tag row tab bag box job key map log url app day fee tax tip car pdf csv faq api set now one',
);
const NOUNS_LIKE_VERB_FORMS = setOf(
  'setting billing shipping booking meeting listing rating drawing recording heading shopping reading mapping pricing training string thing existing reply family assembly supply',
);
const CONJUNCTIONS =
  'then plus also before after while until unless except instead sowie dann danach oder puis ensuite luego depois sedan';
const SECOND_VERBS =
  'close continue submit next finish confirm approve accept reject decline merge apply commit push sync upload post launch start stop proceed reload refresh return back unlock activate enable sign charge upgrade downgrade renew abort undo skip hide move go run end off out notify forget execute unpublish override';
const DRASTIC =
  'everything everyone everybody every over anyway forever permanent irreversible deletion removal cancellation public live production spam blocklist blacklist';
const REFUSED = setOf(`${CONJUNCTIONS} ${SECOND_VERBS} ${DRASTIC}`);
const MAX_WORDS = 7;
const MAX_NOUNS_IN_A_ROW = 3;

/** "Overwrites", "deleted" and "banned" are as drastic as their verbs. */
const isRiskyForm = (word: string): boolean =>
  [/s$/, /d$/, /e[sd]$/, /.ed$/].some((ending) => ending.test(word) && hasRiskyVerb(word.replace(ending, '')));

/** Conjunctions are short in most languages, so a short word has to be known, an acronym, or the last. */
function mayBeNoun(word: string, mayBeShort: boolean): boolean {
  if (SHORT_NOUNS.has(word) || NOUNS_LIKE_VERB_FORMS.has(word) || /^\d{1,3}$/.test(word)) return true;
  const shape = mayBeShort ? /^(?:[a-z]-)?[a-z]{2,}(?:'s)?$/ : /^(?:[a-z]-|[a-z]{2})[a-z]{2,}(?:'s)?$/;
  return shape.test(word) && !/(?:ing|ly)$/.test(word) && !REFUSED.has(word) && !isRiskyForm(word);
}

/** In a label that is all capitals, nothing marks an acronym. */
const acronymsIn = (label: string): string[] =>
  /\p{Ll}/u.test(label) ? (label.match(/\b(?!AND\b|OR\b)[A-Z]{2,3}\b/g) ?? []).map(normalize) : [];

/** Whether the words after a verb only name its object or place, as "changes" and "to cart" do. */
export function isObject(rest: string, acronyms: string[]): boolean {
  const all = rest.split(' ').filter(Boolean);
  // "Save As" is a command of its own.
  if (all.length > MAX_WORDS || /^(?:as|to|in|with)$/.test(all.at(-1) ?? '')) return false;
  if (isDestructiveLabel(rest) || hasDrasticWord(rest) || hasNegation(rest)) return false;
  let nouns = 0;
  return all.every((word, index) => {
    nouns = LINKING_WORDS.has(word) ? 0 : nouns + 1;
    return (
      nouns === 0 ||
      (nouns <= MAX_NOUNS_IN_A_ROW && mayBeNoun(word, index === all.length - 1 || acronyms.includes(word)))
    );
  });
}

/** Whether `label` is a harmless verb, and `whole` is that verb with its object. */
export function isHarmlessShortening(whole: string, label: string): boolean {
  const [verb, text] = [normalize(label), withoutDecoration(whole)];
  if (!HARMLESS_VERBS.has(verb) || !text.startsWith(`${verb} `)) return false;
  const rest = text.slice(verb.length);
  // "Create order" may buy something. After the other verbs, an order is only a thing.
  return isObject(verb === 'create' ? rest : rest.replace(/ (?:purchase )?order\b/, ' item'), acronymsIn(whole));
}

/** Whether a button says that it sends its form, and nothing more. `isAlone`: no other button could do that. */
export function isSubmitLabel(label: string, isAlone = true): boolean {
  const text = withoutDecoration(label);
  const [verb] = SUBMITTING.exec(text) ?? [];
  if (verb === undefined) return SUBMITTING_ELSEWHERE.has(text);
  // "Add another phone" adds a field to the form, and "Send test email" may stand beside the button that saves it.
  const takesObject = verb !== 'add' && (isAlone || verb === 'save' || verb === 'submit');
  return text === verb || (takesObject && isObject(text.slice(verb.length), acronymsIn(label)));
}
