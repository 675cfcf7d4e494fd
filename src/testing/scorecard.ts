import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTestCase, corpus } from './engine';

const FOLDERS = corpus ? ['cases', 'field'].map((folder) => join(corpus, 'scorecard', folder)).filter(existsSync) : [];

/** The corpus's cases whose names match, each with a way to open it. None without a corpus. */
export const listCorpusCases = (pattern) =>
  FOLDERS.flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => pattern.test(name))
      .map((name) => {
        const files = readdirSync(join(folder, name)).filter((file) => /^(alerts|inventory)\./.test(file));
        const open = () =>
          createTestCase(...files.map((file) => ({ name: file, text: readFileSync(join(folder, name, file)) })));
        return { name, open };
      }),
  );
