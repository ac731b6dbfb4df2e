export const isHttpsOnLoopback = (url: string): boolean =>
  /^https:/.test(url) && /^(?:(?:[\w-]+\.)*localhost|127(?:\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
