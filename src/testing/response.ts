import { QUERIES } from '../engine/queries';
import { HOUR } from '../model/time';
import { START } from './incident-files';

export const getTopChainId = ({ snapshot }) => snapshot.getItemId(snapshot.analysis.chains[0]);
export const queryResponse = (open, item = getTopChainId(open)) => QUERIES.response(open.snapshot, item, Infinity);
export const listTitles = (open, item?) => queryResponse(open, item).measures.map(({ title }) => title);
export const findMeasure = (open, title) => queryResponse(open).measures.find((other) => other.title === title);
export const tick = (open, title, at = START + HOUR) =>
  open.recordCommand(
    { type: 'contain', item: getTopChainId(open), measure: findMeasure(open, title).id },
    { by: 'ana', note: '', at },
  );
