import { extent, median, min } from 'd3';
import { createRandom, createIndexRange, sampleInOrder } from '../../learn/random';
import { InputError } from '../../model/errors';
import { findColumnByRole } from '../../model/telemetry';
import type { TrainingSettings } from '../../model/training';
import { formatCount, formatList, quoteText } from '../../model/format';
import { readClassLabels, UNLABELLED } from '../inputs/labels';
import type { DetectorInputs, TelemetryTable } from '../inputs/table';
import type { TrainingSession } from '../training-session';
import { fitBoundary } from './boundary';
import { fitDynamics } from './dynamics';
import { findWanderingTags } from './levels';
import { checkTwinRule } from './logic/parse';
import { dropWanderingLevels, fitPredictor } from './predictor';
import { describeTag, listIntervals, createTagReader, listTags, type TagReadings } from './readings';
import type { TwinKnowledge, TagLevel, TwinTag, Twin } from './schema';
import { buildSeries, type SampleSplit, type TagSeries } from './series';
import { compareWithModels } from './run-twin';

const MIN_SAMPLES = 100;
/** With more tags than this, the predictor looks back one sample and not three. */
const MAX_TAGS_FOR_LONG_LAGS = 20;
const MAX_FITTED_SAMPLES = 12_000;
const MAX_HELD_OUT_SAMPLES = 50_000;
/** Every fourth of this many stretches is held back, so that the boundary sees every season. */
const STRETCHES = 40;
/** How far past the normal range a limit starts, as a share of that range. */
const LIMIT_MARGINS = { measurement: 1, control: 1, setpoint: 0.25 };

function createNormalRowFilter(table: TelemetryTable, settings: TrainingSettings): (row: number) => boolean {
  if ((findColumnByRole(table, 'label')?.texts.length ?? 0) < 2) return () => true;
  const { y } = readClassLabels(table, settings);
  return (row) => y[row] === 0 || y[row] === UNLABELLED;
}

export async function trainTwin(
  { table, others, aliases }: DetectorInputs,
  settings: TrainingSettings,
  session: TrainingSession,
): Promise<{ twin: Twin; samples: number; notes: string[] }> {
  if (others.length) throw new InputError('a twin learns from tables that have the same tags');
  await session.beginStage('Laying the readings on one grid');
  const isNormalRow = createNormalRowFilter(table, settings);
  const { tags, step, series } = readSeries(table, isNormalRow);
  const lags = tags.length > MAX_TAGS_FOR_LONG_LAGS ? 1 : 3;
  const usable = createIndexRange(series.length).filter((sample) => series.age[sample] >= lags);
  if (usable.length < MIN_SAMPLES) throw createTooFewSamplesError(usable.length);
  if (tags.every(({ role }) => role === 'setpoint')) throw new InputError('it has only setpoints, and no measurement');
  const rules = settings.rules ?? [];
  for (const { name, text } of rules) checkTwinRule(name, text, tags);

  const isHeldOut = (i: number): boolean => Math.floor((i * STRETCHES) / usable.length) % 4 === 2;
  const heldOut = usable.filter((_, i) => isHeldOut(i));
  const fitting = usable.filter((_, i) => !isHeldOut(i));
  const split: SampleSplit = {
    fitting: sampleInOrder(fitting, MAX_FITTED_SAMPLES, createRandom(session.seed)),
    heldOut: sampleInOrder(heldOut, MAX_HELD_OUT_SAMPLES, createRandom(session.seed)),
  };
  await session.beginStage('Identifying the process');
  const dynamics = fitDynamics(series, tags, split);
  for (const [tag, wanders] of findWanderingTags(series, tags, dynamics).entries()) tags[tag].wanders = wanders;
  const predictor = await fitPredictor(dropWanderingLevels(series, tags), tags, lags, split, session);
  await session.beginStage('Finding the boundary of normal');
  const comparison = await compareWithModels({ tags, predictor, dynamics }, series, session.pool);
  const boundary = fitBoundary(comparison, heldOut, predictor.spread, dynamics);

  const knowledge: TwinKnowledge = {
    tags: tags.map((tag, i) => ({
      ...suggestLimits(
        tag,
        series.columns[i],
        boundary.levels.find((level) => level.tag === i),
      ),
      device: suggestDevice(tag, aliases),
    })),
    rules,
    attacks: [],
  };
  const abnormalCount = createIndexRange(table.count).filter((row) => !isNormalRow(row)).length;
  return {
    twin: { kind: 'twin', step, tags, predictor, dynamics, boundary, knowledge },
    samples: usable.length,
    notes: [...describeRecord(table, series, abnormalCount), ...describeTags(table, tags)],
  };
}

const createTooFewSamplesError = (count: number): InputError =>
  new InputError(
    `it has ${formatCount(count, 'usable sample')} of normal operation, and a twin needs at least ${MIN_SAMPLES}`,
  );

/** The normal readings of all tags, on a grid at the interval of the tag that is read most often. */
function readSeries(
  table: TelemetryTable,
  isNormalRow: (row: number) => boolean,
): { tags: TwinTag[]; step: number; series: TagSeries } {
  const readTag = createTagReader(table, isNormalRow);
  const tags: TwinTag[] = [];
  const allReadings: TagReadings[] = [];
  for (const name of listTags(table)) {
    const readings = readTag(name);
    if (!readings?.times.length) continue;
    tags.push(describeTag(table, name, readings));
    allReadings.push(readings);
  }
  const step = min(allReadings, (readings) => median(listIntervals(readings)));
  if (!step) throw createTooFewSamplesError(0);
  return { tags, step, series: buildSeries(allReadings, tags, step) };
}

function describeRecord(table: TelemetryTable, series: TagSeries, abnormalCount: number): string[] {
  const gaps = series.starts.length - 2;
  const notes: string[] = [];
  if (!table.time) notes.push('It has no times, so its rows are taken to be a second apart.');
  if (abnormalCount)
    notes.push(`Nothing is learned from ${formatCount(abnormalCount, 'record')} that are not labelled normal.`);
  if (gaps > 0) notes.push(`The record has ${formatCount(gaps, 'gap')}.`);
  return notes;
}

function describeTags(table: TelemetryTable, tags: TwinTag[]): string[] {
  const formatNames = (items: { name: string }[]): string =>
    formatList(
      items.map(({ name }) => quoteText(name)),
      8,
    );
  const used = [...tags.map(({ name }) => name), ...Object.values(table.roles)];
  const unwatched = table.columns.filter(({ name }) => !used.includes(name));
  const wandering = tags.filter(({ wanders }) => wanders);
  const setpoints = tags.filter(({ role }) => role === 'setpoint');
  const controls = tags.filter(({ role }) => role === 'control');
  const notes: string[] = [];
  if (unwatched.length) notes.push(`It does not watch ${formatNames(unwatched)}.`);
  if (wandering.length)
    notes.push(
      `The record is too short to show the range of ${formatNames(wandering)}, so a slow drift there is found late. Train on a longer one if you can.`,
    );
  if (setpoints.length) notes.push(`Setpoints: ${formatNames(setpoints)}.`);
  if (controls.length) notes.push(`Control inputs: ${formatNames(controls)}.`);
  else notes.push('No tag is marked as a control input, so a slow drift that a controller makes up for may be missed.');
  return notes;
}

function suggestLimits(
  { role, wanders }: TwinTag,
  values: Float32Array,
  level?: TagLevel,
): { low: number; high: number } {
  const [low = 0, high = 0] = extent(values);
  // A tag that never moved has no range to go by.
  const margin = LIMIT_MARGINS[role] * (high - low) || 0.05 * Math.abs(high) || 0.5;
  const slack = wanders && level ? Math.max(margin, level.bound) : margin;
  const round = (value: number): number => Number(value.toPrecision(6));
  return { low: round(low - slack), high: round(high + slack) };
}

/** A tag such as `plc-2.flow` belongs to the device that its name starts with. */
function suggestDevice({ name }: TwinTag, aliases: DetectorInputs['aliases']): string {
  const prefixes = Array.from(name.matchAll(/[._:/ ]/g), ({ index }) => name.slice(0, index));
  return prefixes.findLast((prefix) => aliases?.has(prefix.toLowerCase())) ?? '';
}
