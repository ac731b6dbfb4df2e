import { z } from 'zod';
import { descendants, type Snapshot } from '../tree/element.js';
import { quote } from '../tree/text.js';
import { occurrences } from '../tree/visible-text.js';
import { changeIn, defineAssertion, failed, inconclusive, passed } from './shared/definition.js';
import { timesIn } from './shared/search.js';

const messagesIn = ({ elements }: Snapshot): string[] =>
  elements
    .filter(({ role }) => role === 'alert' || role === 'status bar')
    .map((holder) => [holder, ...descendants(holder)].map(({ name, value = '' }) => `${name} ${value}`).join(' '));

export const toast = defineAssertion({
  about: 'The last action brought up an alert or status message with this text.',
  isInternal: true,
  fields: { text: z.string() },
  evaluate({ text }, context) {
    const { before, after, passedMessages = [] } = changeIn(context);
    if (occurrences(passedMessages, text) > 0) return passed(`${quote(text)} came as a message, and has gone again.`);
    if (occurrences(messagesIn(after), text) > occurrences(messagesIn(before), text))
      return passed(`${quote(text)} came as a message.`);
    return timesIn(after, text) > timesIn(before, text)
      ? inconclusive(`${quote(text)} appeared, but not in anything marked as a message.`)
      : failed(`${quote(text)} came in no new message.`);
  },
});
