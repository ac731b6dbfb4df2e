import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AppLog } from '../../../src/drivers/desktop/logs/app-log.js';
import { readOutput } from '../../../src/linux-helper/apps/output.js';
import { failure, withDeadline } from '../../support/fake-driver.js';
import { scratchFolder } from '../../support/host.js';

const SETTINGS = { allowSensitiveReads: false, maxErrors: 200 };

/** A log over files that the test writes, read as the Linux helper reads them. */
function newLog() {
  const folder = scratchFolder();
  const piece = (name, offsets) => {
    const { bytes, end } = readOutput(join(folder, name), offsets[name]);
    return { data: bytes.toString('base64'), end };
  };
  const call = async (_, offsets) => ({ stdout: piece('stdout', offsets), stderr: piece('stderr', offsets) });
  const log = new AppLog({ call }, SETTINGS, 'token');
  const print = async (text, stream = 'stderr') => {
    appendFileSync(join(folder, stream), text);
    await withDeadline((deadline) => log.refresh(deadline));
    return log.logs;
  };
  return { log, print, folder, texts: () => log.logs.sinceRestart.entries.map(({ text }) => text) };
}

test.each([
  "(gedit:41): Gtk-CRITICAL **: 10:01:02.003: gtk_widget_show: assertion 'GTK_IS_WIDGET (widget)' failed",
  "(gedit:41): GLib-GObject-CRITICAL **: 10:01:02.003: g_object_unref: assertion 'G_IS_OBJECT (object)' failed",
  '** (app:41): CRITICAL **: 10:01:02.003: note_save: assertion failed',
  "qrc:/Main.qml:12: TypeError: Cannot read property 'x' of null",
  'ASSERT: "i >= 0" in file list.cpp, line 3',
  'QObject::connect: No such slot Window::save()',
  "2026-01-02 10:01:02.003 Notes[41:7] *** Terminating app due to uncaught exception 'NSRangeException'",
  '2026-01-02 10:01:02.003 Notes[41:7] -[Note save]: unrecognized selector sent to instance 0x6000',
  'Notes/Store.swift:12: Fatal error: Index out of range',
  'Exception in thread "AWT-EventQueue-0" java.lang.NullPointerException',
  "thread 'main' panicked at src/main.rs:2:5:",
  "app: main.c:3: main: Assertion `n > 0' failed.",
  'ERROR:root:could not save',
  '2026-01-02 10:01:02,003 - store - ERROR - could not save',
  '\u001b[31m[error]\u001b[0m could not save',
  '{"level":"error","msg":"could not save"}',
  'notes: error: could not save',
  '[41:41:0102/100102.003:INFO:CONSOLE(3)] "Uncaught TypeError: x is not a function", source: app.js (3)',
])('an error on either stream: %s', async (line) => {
  for (const stream of ['stdout', 'stderr']) expect((await newLog().print(`${line}\n`, stream)).errors).toHaveLength(1);
});

test.each([
  '(mousepad:41): dconf-WARNING **: 10:01:02.003: failed to commit changes to dconf: Error spawning command line',
  "(mousepad:41): dconf-CRITICAL **: 10:01:02.003: unable to create directory '/run/user/0/dconf'",
  '(app:41): dbind-WARNING **: 10:01:02.003: AT-SPI: Error retrieving accessibility bus address',
  "(app:41): Atk-CRITICAL **: 10:01:02.003: atk_object_get_name: assertion 'ATK_IS_OBJECT (accessible)' failed",
  '(app:41): Gtk-WARNING **: 10:01:02.003: Theme parsing error: gtk.css:2:3: Junk',
  'Gtk-Message: 10:01:02.003: Failed to load module "canberra-gtk-module"',
  'libGL error: failed to load driver: swrast',
  'Fontconfig error: No writable cache directories',
  "QStandardPaths: XDG_RUNTIME_DIR not set, defaulting to '/tmp/runtime-root'",
  '[41:57:0102/100102.003:ERROR:dbus/bus.cc:408] Failed to connect to the bus',
  '[41:41:0102/100102.003:ERROR:viz_main_impl.cc(166)] Exiting GPU process due to errors during initialization',
  'app.py:3: DeprecationWarning: Gtk.Widget.override_font is deprecated',
  'INFO retrying after ERROR 503',
  'LOG_LEVEL=ERROR',
  'Checked 12 files, 0 errors',
])('no error: %s', async (line) => {
  const { print, texts } = newLog();
  await print(`${line}\n`, 'stdout');
  expect((await print(`${line}\n`)).errors).toEqual([]);
  expect(texts()).toHaveLength(1);
});

test('a traceback is one error, even when it arrives in pieces', async () => {
  const { print, log } = newLog();
  const whole = Buffer.from('Traceback (most recent call last):\n  File "a.py", line 7, in f\n    x()\nOops: für\n');
  await print(whole.subarray(0, -3));
  await print(whole.subarray(-3));
  expect((await print(whole)).errors).toEqual([{ kind: 'exception', text: 'Oops: für', source: 'a.py:7', count: 2 }]);
  expect(log.errors.takeEvents()).toEqual(['1 new error in get_errors: "Oops: für"']);
  log.follow('next');
  expect(log.logs.sinceRestart.entries).toEqual([]);
});

test('a last line without a line break counts once it has stopped growing', async () => {
  const { print } = newLog();
  expect((await print('error: disk')).errors).toEqual([]);
  await print(' full');
  expect((await print('')).errors).toMatchObject([{ text: 'error: disk full' }]);
});

test('credentials are hidden', async () => {
  const { print, texts } = newLog();
  await print(`ERROR login password=hunter2 {'api_key': 'hunter3'} {"token": "hunter4"} Bearer hunter5hunter5\n`);
  expect(texts()[0]).toContain('ERROR login');
  expect(texts()[0]).not.toContain('hunter');
});

test('chatter never pushes out an error, and files stay small', async () => {
  const { print, folder } = newLog();
  await print('error: first\n');
  const { sinceRestart } = await print('tick\n'.repeat(2500));
  expect([sinceRestart.entries[0].text, sinceRestart.dropped]).toEqual(['error: first', 501]);
  const chatter = `${'x'.repeat(999)}\n`.repeat(700);
  await print(chatter, 'stdout');
  expect(await print(`error: second\n${chatter}`, 'stdout')).toMatchObject({ errors: { length: 2 }, gap: undefined });
  expect(statSync(join(folder, 'stdout')).size).toBe(0);
  expect((await print(chatter + chatter, 'stdout')).gap).toContain('too much');
});

test.each([
  [undefined, 'helper_failed', 'did not launch', 0],
  ['token', 'unsupported', 'too old', 1],
  ['token', 'helper_failed', 'could not be read', 2],
])('the log has a gap for the launch %s and the answer %s', async (launch, code, gap, asked) => {
  let calls = 0;
  const log = new AppLog({ call: () => Promise.reject(failure(code, { calls: ++calls })) }, SETTINGS, launch);
  await withDeadline((deadline) => Promise.all([log.refresh(deadline), log.refresh(deadline)]));
  expect([log.logs.gap, calls]).toEqual([expect.stringContaining(gap), asked]);
});
