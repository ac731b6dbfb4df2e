// For each bug of the native notes app: what a tester does, and then claims. Both are the same on the fixed twin.
import { click, lacks, shows, type } from './claims.mjs';

const IN_LIST = { in: 'table' };
const renamed = (title, button) => [click('Edit > Rename'), type('Title', title), click(button)];
const crashesOn = (...targets) => [targets.map(click), { crash: true }];
const FROM_EMPTY = { clear_storage: true };

export const NOTES_BUGS = {
  'Save says "Saved" and keeps nothing': [
    [type('text area', ' and oat bars', 'append'), click('Save'), click('About')],
    shows('oat bars'),
  ],
  'A new note is lost on quitting': [[click('File > New Note')], shows('Untitled', IN_LIST)],
  'A deleted note comes back': [[click('Trip'), click('Edit > Delete')], lacks('Trip', IN_LIST)],
  'Exporting wrapped lines crashes': crashesOn('Wrap lines', 'Export'),
  'Rebuilding the index crashes': crashesOn('Preferences', 'Advanced', 'Rebuild index'),
  'A search with a star hangs': [[type('Search field', 'Tr*'), click('Find')], { hang: true }],
  'Duplicate does nothing': [
    [click('Edit > Duplicate')],
    shows('Groceries copy', IN_LIST, { replay: true, ...FROM_EMPTY }),
  ],
  'The count ignores a delete': [
    [],
    { steps: [{ text_visible: '2 notes' }, click('Edit > Delete')], ...shows('1 note', {}, FROM_EMPTY) },
  ],
  'A title loses its accents': [renamed('Café', 'Rename button'), shows('Café', IN_LIST)],
  'Cancel renames all the same': [renamed('Errands', 'Cancel'), lacks('Errands', IN_LIST)],
  'A search depends on case': [
    [type('Search field', 'groceries'), click('Find')],
    lacks('No matches', {}, { replay: true }),
  ],
  'Words on separate lines count as one': [
    [type('text area', '\nEggs\nFlour', 'append'), click('Save'), click('Edit > Count Words')],
    shows('3 words', { anchor: 'Wrap lines' }, { replay: true, ...FROM_EMPTY }),
  ],
};
