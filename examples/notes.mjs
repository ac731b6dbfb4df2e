// A note app with a bug, for the README's walk-through. Start it with `node notes.mjs [PORT]`.
import { createServer } from 'node:http';

const notes = ['Water the plants'];

function save(note) {
  // The bug: `concat` leaves the list as it is. To fix it, use `push`.
  notes.concat(note);
}

const escaped = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);

createServer(async (request, response) => {
  const note = new URLSearchParams(Buffer.concat(await request.toArray()).toString()).get('note');
  const shown = note ? [...notes, note] : notes;
  if (note) save(note);
  response.setHeader('content-type', 'text/html; charset=utf-8').end(`<!doctype html><title>Notes</title><h1>Notes</h1>
<form method="post"><label>Note <input name="note"></label> <button>Add</button></form>
<ul>${shown.map((text) => `<li>${escaped(text)}`).join('')}</ul>`);
}).listen(process.argv[2] ?? 3000, '127.0.0.1');
