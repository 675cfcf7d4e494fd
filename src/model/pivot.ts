import type { EntityType } from './entity';

/** Something that has a page of its own: an end of alerts by its name or address, or an entity that they name. */
export interface Pivot {
  type: 'device' | EntityType;
  value: string;
}

/** A search term that matches a whole value, whatever it holds. */
export const formatExactTerm = (field: string, value: string): string => `${field}:"=${value.replaceAll('"', '""')}"`;
