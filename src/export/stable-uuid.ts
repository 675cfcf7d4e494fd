import { v5 as namedUuid } from 'uuid';

const NAMESPACE = '6f1d3c0e-52a7-4b7c-9d0a-8e6b1c2f7a45';

/** The same content gives the same id, so that an export is repeatable. */
export const createStableUuid = (...parts: (string | number)[]): string => namedUuid(JSON.stringify(parts), NAMESPACE);
