// An ordinary job in each of seven third-party apps, for their tests and for the benchmark of outlines.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { connect } from './client.mjs';

// A network namespace with only loopback, so that the apps contact nothing.
const OFFLINE = [
  ...['unshare', ...(process.getuid?.() === 0 ? [] : ['--map-root-user']), '--net'],
  ...['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'],
];

export const PASSWORD = 'c0rrect-h0rse-battery';
export const click = (target) => ({ click: target });
export const type = (into, text, mode) => ({ type: { into, text, mode } });
export const waitFor = (name) => ({ element_exists: { name, within: 20 } });

const CATALOGUE = String.raw`msgid ""
msgstr ""
"Project-Id-Version: kiosk\n"
"Language: de\n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

msgid "Opening hours"
msgstr ""

msgid "Contact"
msgstr "Kontakt"
`;

const BOOKING = `<!doctype html><title>Booking</title><h1>Book a room</h1>
<form onsubmit="receipt.download = 'booking.txt'; receipt.href = 'data:text/plain,' + encodeURIComponent(new URLSearchParams(new FormData(this))); receipt.click(); return false">
<p><label>Guest <input name="guest"></label><p><label>Arrival <input type="date" name="arrival"></label>
<p><label>Beds <input type="range" name="beds" min="1" max="9"></label>
<p><label>Room <select name="room"><option>Single<option>Double</select></label>
<p><button>Download booking</button></form><a id="receipt"></a>`;

/** `args` also writes the files that the job needs into the private home folder. */
export const JOBS = {
  KeePassXC: {
    target: 'keepassxc',
    steps: () => [
      ...[click('Create new database'), click('Continue'), type('Decryption time slider', '1'), click('Continue')],
      ...[waitFor('Enter password:'), type('Enter password', PASSWORD), type('Confirm password', PASSWORD)],
      ...[click('Done'), click('Save'), click('New Entry…'), type('Title', 'Library card')],
      ...[type('Username', 'lovelace'), click('OK'), waitFor('cell "Library card"')],
    ],
  },
  HomeBank: {
    target: 'homebank',
    args(home) {
      copyFileSync('/usr/share/homebank/datas/example.xhb', join(home, 'accounts.xhb'));
      return [join(home, 'accounts.xhb')];
    },
    steps: () => [
      ...[click('Transactions > Add...'), type('Amount', '-1250'), type('Account field', 'Japan account')],
      click('cell "Japan account" in popover'),
      ...[{ select: { in: 'Payment', value: 'Cash' } }, type('Memo', 'Tram tickets'), click('Add button')],
      ...[click('Close button'), click('Save button')],
    ],
  },
  Clocks: {
    target: 'gnome-clocks',
    steps: () => [
      ...[click('Alarms'), click('Add Alarm'), type('spin button #1', '6'), type('spin button #2', '45')],
      ...[type('Name', 'Bakery'), { select: { in: 'Ring Duration', value: '15 minutes' } }, click('Add')],
    ],
  },
  Endeavour: {
    target: 'endeavour',
    steps: () => [click('Add Tasks...'), type('New task', 'Buy milk\n'), type('New task', 'Water the ferns\n')],
  },
  Firefox: {
    target: 'firefox-esr',
    args(home) {
      writeFileSync(join(home, 'booking.html'), BOOKING);
      return ['about:blank'];
    },
    steps: (home) => [
      ...[type('Search or enter address', `file://${home}/booking.html\n`), waitFor('heading "Book a room"')],
      ...[type('Guest', 'Ada'), type('Arrival', '2027-03-14'), type('Beds', '8')],
      { select: { in: 'Room', value: 'Double' } },
    ],
  },
  GIMP: {
    target: 'gimp',
    steps: (home) => [
      ...[
        click('File > New...'),
        type('spin button "Width:"', '320'),
        type('spin button "Height:"', '200'),
        click('OK'),
      ],
      ...[click('File > Export As...'), type('Name field', `${home}/banner.png`), click('Export button')],
      ...[waitFor('dialog "Export Image as PNG"'), click('Interlacing')],
      ...[
        click('Export in the Export Image as PNG dialog'),
        { element_absent: { name: 'dialog "Export Image"', within: 20 } },
      ],
    ],
  },
  Poedit: {
    target: 'poedit',
    args(home) {
      writeFileSync(join(home, 'de.po'), CATALOGUE);
      return [join(home, 'de.po')];
    },
    steps: () => [click('cell "Opening hours"'), type('Translation text area', 'Öffnungszeiten'), click('Save button')],
  },
};

/** Does a job on a private desktop of its own, then calls `work` with the session still open. */
export async function afterJob({ target, args = () => [], steps }, work) {
  const folder = mkdtempSync(join(tmpdir(), 'argus-job-'));
  const flags = [
    '--tool-profile',
    'screen',
    '--desktop',
    'private',
    '--call-timeout',
    '55',
    '--operation-timeout',
    '180',
  ];
  const argus = await connect(flags, { env: { PATH: process.env.PATH, HOME: folder }, cwd: folder, launcher: OFFLINE });
  try {
    // It starts the desktop.
    await argus.must('screen_is_running', { target });
    const { home } = (await argus.must('screen_session_status')).data;
    const { data } = await argus.must('screen_launch', { target, args: args(home), wait_s: 50 });
    await argus.must('start_screen_session', { target_app: String(data.pid) });
    for (const step of steps(home)) await argus.must('run_steps', { steps: [step] });
    return await work({ argus, home, folder });
  } finally {
    await argus.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
