/** The member of a case file that holds all of the case but its sources. */
export const MANIFEST_NAME = 'greychain-case.json';

/** Someone who packs an unpacked case again may put it in a folder. */
export const isManifest = (path: string): boolean => path === MANIFEST_NAME || path.endsWith(`/${MANIFEST_NAME}`);
