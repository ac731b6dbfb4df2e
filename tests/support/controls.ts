// Controls that report what was done to them, for tests of descriptions.
import { expect } from 'vitest';

export const button = (label, what, more = '') =>
  `<button type="button" onclick="say('${what}')" ${more}>${label}</button>`;
export const icon = (shape, what, more = '') =>
  button(`<i class="fa fa-${shape}" style="display:inline-block;width:16px;height:16px"></i>`, what, more);
export const link = (label, what) =>
  `<a href="/${what}" onmousedown="say('${what}')" onmouseup="event.preventDefault()">${label}</a>`;
export const STAY = `<script>addEventListener('click', (event) => event.target.closest('a') && event.preventDefault())</script>`;
export const field = (label, what, more = '') => `<p><label>${label} <input ${more} oninput="say('${what}')"></label>`;

export async function refused(call, descriptions) {
  for (const description of descriptions)
    expect.soft((await call(description)).text, description).toMatch(/^\[(?:no_match|ambiguous)\]/);
}
