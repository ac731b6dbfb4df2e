// A page's screenshot as a second source. The tree has all of its text but that in canvases and pictures.
import { inkOf, type Pixels, type Screen } from '../../assertions/shared/pixels/screen.js';
import { imageJob } from '../../images/images.js';
import { placedLines, type Recognition, type RecognitionOptions, recognizeText } from '../../images/recognition.js';
import type { Deadline } from '../../system/deadline.js';
import type { UiElement } from '../../tree/element.js';
import {
  bottom,
  fromPixels,
  intersection,
  type Point,
  pixelsOf,
  type Rect,
  right,
  shifted,
  subtract,
  union,
} from '../../tree/geometry.js';
import type { Screenshot } from '../driver.js';
import { isContextLost } from './failures.js';
import type { Picture } from './page-api.js';
import { screenshotOf } from './screenshots.js';
import type { Host, WebSnapshot } from './snapshot.js';

// A line that the edge of the view cuts is read again on the next screenful.
const OVERLAP = { x: 240, y: 60 };
const MIN_REST = 8;
const LOAD_TIMEOUT_MS = 2000;

type Placed = Picture & { host: Host };

/** The part of a picture that needs no second look, from its own corner. */
function partSeen({ box, shown }: Picture): Rect | undefined {
  if (!shown || shown.width < 1 || shown.height < 1) return undefined;
  const margin = (isCut: boolean, axis: 'x' | 'y'): number =>
    isCut ? Math.min(OVERLAP[axis], (axis === 'x' ? shown.width : shown.height) / 4) : 0;
  const [x, y] = [shown.x + margin(shown.x > box.x + 1, 'x'), shown.y + margin(shown.y > box.y + 1, 'y')];
  const width = right(shown) - margin(right(shown) < right(box) - 1, 'x') - x;
  const height = bottom(shown) - margin(bottom(shown) < bottom(box) - 1, 'y') - y;
  return { x: x - box.x, y: y - box.y, width, height };
}

export class WebPixels implements Pixels {
  private readonly scrolled = new Set<Host['frame']>();

  constructor(
    private readonly snapshot: WebSnapshot,
    private readonly deadline: Deadline,
    private readonly read: () => Promise<WebSnapshot>,
  ) {}

  async screenWith(element: UiElement): Promise<Screen | undefined> {
    const [{ tab, hosts }, { id, states }] = [this.snapshot, element];
    const host = hosts.get(element);
    if (
      !host ||
      states.has('on hover') ||
      !(await tab.ask(host.frame, this.deadline, 'mayBeUndrawn', id).catch(unlessLost))
    )
      return undefined;
    try {
      await this.reveal(host, id, { x: 0, y: 0 });
      return await this.screenOf(await this.read(), []);
    } finally {
      await this.scrollBack();
    }
  }

  async *screens(scope?: Rect, seenPictures = new Set<string>()): AsyncIterable<Screen> {
    let snapshot = this.snapshot;
    let pictures = await this.picturesIn(snapshot);
    const unseen = new Map(
      pictures
        .filter(({ id, source }) => !seenPictures.has(id + source))
        .filter((picture) => !scope || intersection(scope, shifted(picture.box, originOf(picture.host, snapshot))))
        .map(({ id, box }) => [id, [{ ...box, x: 0, y: 0 }]]),
    );
    try {
      for (let target: Placed | undefined; unseen.size > 0; ) {
        const areas: Rect[] = [];
        let isLoading = false;
        for (const picture of pictures) {
          if (unseen.has(picture.id)) seenPictures.add(picture.id + picture.source);
          const [rest = [], seen] = [unseen.get(picture.id), partSeen(picture)];
          // Scrolling has done what it can for the first part of its target.
          const left = rest.slice(picture.id === target?.id && !(seen && intersection(rest[0] as Rect, seen)) ? 1 : 0);
          if (
            rest.length > 0 &&
            picture.shown &&
            seen &&
            (picture.id === target?.id || rest.some((part) => intersection(part, seen)))
          ) {
            areas.push(shifted(picture.shown, originOf(picture.host, snapshot)));
            isLoading ||= picture.isLoading;
          }
          const parts = left.flatMap((part) => (seen ? subtract(part, seen) : part));
          unseen.set(
            picture.id,
            parts.filter(({ width, height }) => Math.min(width, height) >= MIN_REST),
          );
        }
        if (areas.length > 0)
          yield {
            ...(await this.screenOf(snapshot, areas)),
            gap: isLoading ? 'a picture has not loaded yet' : undefined,
          };
        target = pictures.find(({ id }) => unseen.get(id)?.length);
        if (!target) return;
        await this.reveal(target.host, target.id, unseen.get(target.id)?.[0] as Rect);
        snapshot = await this.read();
        // A picture may load only once it is in view.
        await this.deadline.poll(LOAD_TIMEOUT_MS, 100, async () => {
          pictures = await this.picturesIn(snapshot);
          return !pictures.some((picture) => picture.isLoading && partSeen(picture)) || undefined;
        });
      }
    } finally {
      await this.scrollBack();
    }
  }

  private async picturesIn({ hosts, tab }: WebSnapshot): Promise<Placed[]> {
    const found = [...new Set(hosts.values())].map(async (host) => {
      const pictures = (await tab.ask(host.frame, this.deadline, 'pictures').catch(unlessLost)) || [];
      return pictures.map((picture) => ({ ...picture, host }));
    });
    return (await Promise.all(found)).flat();
  }

  private async reveal(host: Host, id: string, { x, y }: Point): Promise<void> {
    this.scrolled.add(host.frame);
    const at = await this.snapshot.tab.ask(host.frame, this.deadline, 'reveal', id, { x, y }).catch(unlessLost);
    if (at && host.outer) await this.reveal(host.outer.host, host.outer.iframeId, at);
  }

  private async scrollBack(): Promise<void> {
    const frames = this.deadline.signal.aborted ? [] : [...this.scrolled];
    this.scrolled.clear();
    for (const frame of frames) await this.snapshot.tab.ask(frame, this.deadline, 'scrollBack').catch(unlessLost);
  }

  private async screenOf(snapshot: WebSnapshot, pictures: Rect[]): Promise<Screen> {
    const shot = await screenshotOf(snapshot.tab, this.deadline);
    const areas = pictures.flatMap((area) => intersection(area, shot.frame) ?? []);
    return {
      ...inkOf(shot),
      snapshot,
      areas,
      hasExactTree: true,
      placeOf: ({ frame }) => frame && intersection(frame, shot.frame),
      recognize: ({ label, region, script }) =>
        recognizeIn(shot, label ?? region ?? areas.reduce(union), { isLabel: !!label, script }, this.deadline),
    };
  }
}

/** The text in a part of a screenshot, placed in the viewport. */
export async function recognizeIn(
  shot: Screenshot,
  region: Rect,
  options: RecognitionOptions,
  deadline: Deadline,
): Promise<Recognition> {
  const part = pixelsOf(region, shot);
  if (!part) return { lines: [], scripts: ['Latin'] };
  const { lines, scripts } = await recognizeText(await imageJob('crop', shot.bytes, part), options, deadline.signal);
  return { lines: placedLines(lines, (frame) => fromPixels(shifted(frame, part), shot)), scripts };
}

/** Where a frame's content begins in the page's viewport. */
const originOf = ({ outer }: Host, { elements }: WebSnapshot): Point =>
  elements.find(({ id }) => id === outer?.iframeId)?.frame ?? { x: 0, y: 0 };

function unlessLost(error: unknown): undefined {
  if (!isContextLost(error)) throw error;
  return undefined;
}
