import { z } from 'zod';
import { changeIn, defineAssertion, failed, inconclusive, passed } from './shared/definition.js';

export const urlChanged = defineAssertion({
  about: 'The last action changed the URL, or did not.',
  isInternal: true,
  fields: { is: z.boolean() },
  evaluate({ is }, context) {
    const { before, after } = changeIn(context);
    if (!after.url) return inconclusive('This app has no URL.');
    const hasChanged = before.url !== after.url;
    return (hasChanged === is ? passed : failed)(`The URL ${hasChanged ? 'changed' : 'stayed the same'}.`);
  },
});
