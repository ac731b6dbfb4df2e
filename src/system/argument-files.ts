// The files that a program's arguments name, and where a sandbox keeps its copies of them.
import { basename, join, relative } from 'node:path';
import { isUnder } from './file-roots.js';

/** In the private home folder. */
export const COPIES_FOLDER = 'copies';
/** What may stand before a path in an argument. */
export const PATH_PREFIX = /^(?:--?[\w-]+=)?(?:file:\/\/)?/;

// Their first argument is the program, not a document.
const INTERPRETER = /^(?:python|node|java|gjs|ruby|perl|wish|electron|(?:ba|da|z)?sh)[\d.]*$/;

/** The index of the argument that is an interpreter's script, or -1. */
export const scriptAmong = (target: string, args: string[]): number =>
  INTERPRETER.test(basename(target)) ? args.findIndex((arg) => !arg.startsWith('-')) : -1;

/** A file of the working folder keeps its relative path, so that a test names the same copy on any machine. */
export const copyOf = (path: string, home: string): string =>
  join(home, COPIES_FOLDER, isUnder(process.cwd(), path) ? relative(process.cwd(), path) : join('_', path));
