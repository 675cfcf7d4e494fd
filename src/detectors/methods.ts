import { automl } from './automl';
import type { Learned } from './detector';
import type { Method } from './method';

export const METHODS: { [K in Learned['kind']]: Method<Extract<Learned, { kind: K }>> } = { automl };

export const methodOf = ({ kind }: Learned): Method<Learned> => METHODS[kind];
