// For each bug of the shop: what a tester does, and then claims. Both are the same on the fixed twin.
import { click, lacks, shows } from './claims.mjs';

const DAY_MS = 86_400_000;
const TO_CHECKOUT = [click('Add to cart near Kettle'), click('Checkout')];
const AT_CHECKOUT = { anchor: 'Order date' };

export const SHOP_BUGS = {
  'Every product is equally scarce': [[], lacks('Only 3 left', { in: 'Mug' })],
  'A discount is none': [[], shows('Was $80.00', { in: 'Kettle' })],
  "The sale's countdown starts again at each visit": [
    [],
    { steps: [{ wait: 2 }, { relaunch: true }], ...lacks('Sale ends in 3600 seconds') },
  ],
  'A rating is not that of the reviews': [[click('Kettle link')], shows('Rated 2.0 of 5', { anchor: '3 reviews' })],
  'The cart charges more than the shelf': [
    [click('Add to cart near Teapot')],
    shows('Teapot: $24.00', { anchor: 'Your cart' }),
  ],
  'The greeting keeps the old name': [
    [click('Account link'), { form: { fields: { Name: 'Grace' } } }],
    shows('Hello, Grace', { in: 'header' }),
  ],
  'Emptying the cart looks like the main action': 'No assertion compares how prominent two buttons look.',
  'Free shipping is charged for': [TO_CHECKOUT, shows('Shipping: $0.00', AT_CHECKOUT)],
  'The total is in another currency': [TO_CHECKOUT, lacks('€')],
  'A paid extra is ticked beforehand': [
    TO_CHECKOUT,
    { should: [{ element_exists: { name: 'Add insurance for $4.00', state: 'unchecked' } }] },
  ],
  'It arrives before it is ordered': [
    TO_CHECKOUT,
    shows(`Arrives by ${new Date(Date.now() + 3 * DAY_MS).toISOString().slice(0, 10)}`, AT_CHECKOUT),
  ],
  'The terms of return are too faint to read': [
    TO_CHECKOUT,
    { should: [{ contrast: { of: 'Sale items cannot be returned', at_least: 4.5 } }] },
  ],
};
