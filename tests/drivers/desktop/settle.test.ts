import { expect, onTestFinished, test, vi } from 'vitest';
import { DesktopActionContext } from '../../../src/drivers/desktop/input/context.js';
import { NO_OBSERVER } from '../../../src/drivers/driver.js';
import { Deadline } from '../../../src/system/deadline.js';

const TIMEOUT_MS = 1500;

/** Waits for a menu on a simulated clock. A read sees the app as it was when the read began. */
function waitForMenu({ opensAt = Infinity, readMs, callMs = 60_000, repaintsAt = Infinity, isRestless = false }) {
  let now = 0;
  let reads = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  const client = {
    helper: { slowdown: () => 1 },
    async call(_settle, { quiet_ms, first_ms, limit_ms }) {
      const changes = [opensAt, repaintsAt].filter((time) => time > now);
      now = Math.max(now + quiet_ms, Math.min(now + Math.min(first_ms, limit_ms), ...changes));
      return { settled: true };
    },
    async read() {
      const start = now;
      now += readMs[reads++] ?? readMs.at(-1);
      return { isOpen: opensAt <= start, disturbed: isRestless || (start < opensAt && opensAt <= now) };
    },
  };
  return Deadline.within(callMs, async (deadline) => {
    const context = new DesktopActionContext(client, deadline, NO_OBSERVER, {});
    const { isOpen } = await context.settle((snapshot) => snapshot.isOpen, TIMEOUT_MS);
    return { isOpen, reads, now };
  });
}

test('a menu that opens during the last read, which OCR makes slow, is read again', async () => {
  expect(await waitForMenu({ opensAt: 1600, readMs: [40, 3000, 40] })).toMatchObject({ isOpen: true, reads: 3 });
});

test('a slow read that began early does not use up the time that the app has', async () => {
  expect(await waitForMenu({ repaintsAt: 200, readMs: [40, 3000, 40] })).toMatchObject({ isOpen: false, reads: 3 });
});

test('an app that does nothing costs no extra read', async () => {
  expect(await waitForMenu({ readMs: [40] })).toMatchObject({ isOpen: false, reads: 2 });
});

test('an app that disturbs every read is given up on', async () => {
  expect(await waitForMenu({ isRestless: true, readMs: [3000] })).toMatchObject({ isOpen: false, reads: 4 });
});

test('no extra read is begun that the call has no time for', async () => {
  const { reads, now } = await waitForMenu({ opensAt: 1600, readMs: [40, 8000], callMs: 12_000 });
  expect(reads).toBe(2);
  expect(now).toBeLessThan(12_000);
});
