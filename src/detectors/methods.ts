import { automl } from './automl';
import type { Learned } from './detector';
import { drlGan } from './drl-gan';
import type { Method } from './method';
import { sequence } from './sequence';

export const METHODS: { [K in Learned['kind']]: Method<Extract<Learned, { kind: K }>> } = {
  automl,
  sequence,
  'drl-gan': drlGan,
};

export const methodOf = ({ kind }: Learned): Method<Learned> => METHODS[kind];
