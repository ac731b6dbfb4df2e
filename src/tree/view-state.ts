// What a view is doing and holding, beyond its elements.

/** What may still change the view without further input. */
export interface Activity {
  /** Since the last load or input. */
  ageMs: number;
  requests: number;
  /** When each timer of the next minute is due that does not repeat. */
  timersMs?: number[];
  /** It has a socket or worker: `silent` if one has sent nothing since it was opened or last asked. */
  channel?: 'open' | 'silent';
  /** It has a timer or a request that repeats. */
  polls: boolean;
  /** When each of those timers is due that has not run since the last load or input. */
  firstPollsMs?: number[];
}

/** What a view holds but does not show. It never goes into a message. */
export interface HiddenParts {
  /** A collapsed section has no `text` if the app builds it only when it is opened. */
  sections: { id: string; text?: string }[];
  /** All text that is not displayed, and tooltips. */
  text: string;
  /** Texts with a word that the markup has whole and that the layout draws with a gap, as "ali ce". */
  splitText?: string;
  /** The elements that the markup marks as leading to another page of a list. */
  pagerIds: string[];
  /** The view asked for its data a page at a time. */
  hasPagedRequest?: boolean;
}
