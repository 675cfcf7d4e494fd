import type { Checkpoint } from '../../model/task';
import { groupBy } from '../../table/groups';
import { compareText } from '../../table/order';
import { getOriginId } from '../judgements/origin';
import { claimUniqueName, type Source } from '../sources';
import { restoreSource } from '../saving/stored-case';
import { toCanonicalJson } from './canonical-json';
import { sortCausally, type CausalNode } from './causal-order';
import { mergeSettings, type CaseCopy, type DuplicateSourcePair } from './copy';
import { renameOrigins } from './journals';

/** Of the two keys of one file, both copies go on with the lesser. `side` is this copy's place in each pair. */
export function unifySourceKeys(
  { document, sources }: CaseCopy,
  duplicates: DuplicateSourcePair[],
  side: 0 | 1,
): CaseCopy {
  const replaced = new Map<string, Source>();
  for (const pair of duplicates) if (pair[1 - side].key < pair[side].key) replaced.set(pair[side].key, pair[1 - side]);
  const keys = new Map(Array.from(replaced, ([key, source]) => [key, source.key]));
  return {
    document: { ...document, journal: renameOrigins(document.journal, keys) },
    sources: sources.map((source) => {
      const { key, file, sha256 } = replaced.get(source.key) ?? source;
      return key === source.key ? source : renameSource({ ...source, key, file, sha256 }, file.name);
    }),
  };
}

function renameSource(source: Source, name: string): Source {
  if (name === source.file.name && name === source.summary.name) return source;
  return { ...source, file: { ...source.file, name }, summary: { ...source.summary, name } };
}

/** One file as both copies have it. It is read again if neither reads it with all that the two have said. */
async function reconcileSources(
  ours: Source,
  theirs: Source,
  changedDelta: number,
  checkpoint: Checkpoint,
): Promise<Source> {
  // An earlier merge may have given it a number.
  const [name] = [ours.file.name, theirs.file.name].sort((a, b) => b.length - a.length || compareText(a, b));
  const options = mergeSettings(ours.options, theirs.options, changedDelta);
  const read = [ours, theirs].find((source) => toCanonicalJson(source.options) === toCanonicalJson(options));
  if (read) return renameSource(read, name);
  const { key, file, sha256 } = ours;
  const stored = { key, name, modified: file.modified, options, sha256: await sha256() };
  return restoreSource(stored, file.blob, undefined, checkpoint);
}

/** The files of both, in an order that keeps each one's. A live source's parts stay together. */
export async function mergeSources(
  ours: CaseCopy,
  theirs: CaseCopy,
  changedDelta: number,
  checkpoint: Checkpoint,
): Promise<Source[]> {
  const nodes = new Map<string, CausalNode<Source[]>>();
  for (const { sources } of [ours, theirs]) {
    let previous: string | undefined;
    for (const [id, parts] of groupBy(sources, getOriginId)) {
      const node = nodes.get(id) ?? { id, item: parts, parents: new Set() };
      if (node.item !== parts && !parts[0].options.feed)
        node.item = [await reconcileSources(node.item[0], parts[0], changedDelta, checkpoint)];
      if (previous !== undefined) node.parents.add(previous);
      nodes.set(id, node);
      previous = id;
    }
  }
  const sorted = sortCausally(
    [...nodes.values()],
    ([a], [b]) => a.file.modified - b.file.modified || compareText(a.key, b.key),
  ).flatMap(({ item }) => item);
  // A live source finds its parts by their names.
  const taken = new Set(sorted.flatMap(({ file, options }) => (options.feed ? file.name : [])));
  return sorted.map((source) =>
    source.options.feed ? source : renameSource(source, claimUniqueName(source.file.name, taken)),
  );
}
