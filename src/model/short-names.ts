/** Host names without their domain, wherever that leaves them apart. */
export function shortenNames(names: readonly string[]): (name: string) => string {
  const shorten = (name: string): string => name.replace(/^([^.@\s]*\p{L}[^.@\s]*)(?:\.[\w-]+){2,}(?= \(|$)/u, '$1');
  const counts = new Map<string, number>();
  for (const name of new Set(names)) counts.set(shorten(name), (counts.get(shorten(name)) ?? 0) + 1);
  return (name) => (counts.get(shorten(name)) === 1 ? shorten(name) : name);
}
