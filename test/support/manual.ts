import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './server';

const pagesIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);

export const GUIDES = pagesIn('docs/guides');
export const PAGES = ['README.md', 'CHANGELOG.md', ...GUIDES, ...pagesIn('docs')];

export const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

const blocksOf = (page) =>
  [...textOf(page).matchAll(/^```(\w+)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));

/** The code blocks that begin with their file's path. */
export const filesOf = (page) =>
  Object.fromEntries(
    blocksOf(page).flatMap(({ code }) => {
      const path = /^(?:\/\/|#) ([\w/-]+\.\w+)\n/.exec(code)?.[1];
      return path ? [[path, code]] : [];
    }),
  );

/** Each command of the `sh` blocks, with what the comment above it says of it. An indented line continues a command. */
export const commandsOf = (page) =>
  blocksOf(page)
    .filter(({ language }) => language === 'sh')
    .flatMap(({ code }) => [...code.matchAll(/^(?:# (.*)\n)?([^#\s].*(?:\n +.*)*)/gm)])
    .map(([, comment = '', command]) => ({
      command,
      fails: comment.startsWith('Refused'),
      prints: [...comment.matchAll(/`(.*?)`/g)].map(([, text]) => text),
    }));
