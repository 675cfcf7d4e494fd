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
import { describeTag, listIntervals, createTagReader, listTags } from './readings';
import type { TwinKnowledge, TagLevel, TwinTag, Twin } from './schema';
import { buildSeries } from './series';
import { computeTwinResiduals } from './run-twin';

const MIN_SAMPLES = 100;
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
  const read = createTagReader(table, isNormalRow);
  const found = listTags(table).flatMap((name) =>
    [read(name)].flatMap((readings) =>
      readings?.times.length ? { tag: describeTag(table, name, readings), readings } : [],
    ),
  );
  const tags = found.map(({ tag }) => tag);
  const step = min(found, ({ readings }) => median(listIntervals(readings)));
  const series = step
    ? buildSeries(
        found.map(({ readings }) => readings),
        tags,
        step,
      )
    : undefined;
  const lags = tags.length > 20 ? 1 : 3;
  const usable = createIndexRange(series?.length ?? 0).filter((sample) => (series?.age[sample] ?? 0) >= lags);
  if (!step || !series || usable.length < MIN_SAMPLES)
    throw new InputError(
      `it has ${formatCount(usable.length, 'usable sample')} of normal operation, and a twin needs at least ${MIN_SAMPLES}`,
    );
  if (tags.every(({ role }) => role === 'setpoint')) throw new InputError('it has only setpoints, and no measurement');
  const rules = settings.rules ?? [];
  for (const { name, text } of rules) checkTwinRule(name, text, tags);

  const isHeldOut = (i: number): boolean => Math.floor((i * STRETCHES) / usable.length) % 4 === 2;
  const heldOut = usable.filter((_, i) => isHeldOut(i));
  const split = [
    sampleInOrder(
      usable.filter((_, i) => !isHeldOut(i)),
      MAX_FITTED_SAMPLES,
      createRandom(session.seed),
    ),
    sampleInOrder(heldOut, MAX_HELD_OUT_SAMPLES, createRandom(session.seed)),
  ];
  await session.beginStage('Identifying the process');
  const dynamics = fitDynamics(series, tags, split);
  findWanderingTags(series, tags, dynamics).forEach((wanders, tag) => (tags[tag].wanders = wanders));
  const predictor = await fitPredictor(dropWanderingLevels(series, tags), tags, lags, split, session);
  await session.beginStage('Finding the boundary of normal');
  const observed = await computeTwinResiduals({ tags, predictor, dynamics }, series, session.pool);
  const boundary = fitBoundary(observed, heldOut, predictor.spread, dynamics);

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
  const dropped = createIndexRange(table.count).filter((row) => !isNormalRow(row)).length;
  const listTagNames = (role: TwinTag['role']): string[] =>
    tags.flatMap((tag) => (tag.role === role ? quoteText(tag.name) : []));
  const used = [...tags.map(({ name }) => name), ...Object.values(table.roles)];
  const unwatched = table.columns.filter(({ name }) => !used.includes(name)).map(({ name }) => quoteText(name));
  const wanderingTags = tags.filter(({ wanders }) => wanders).map(({ name }) => quoteText(name));
  const notes = [
    ...(table.time ? [] : ['It has no times, so its rows are taken to be a second apart.']),
    ...(dropped ? [`Nothing is learned from ${formatCount(dropped, 'record')} that are not labelled normal.`] : []),
    ...(series.starts.length > 2 ? [`The record has ${formatCount(series.starts.length - 2, 'gap')}.`] : []),
    ...(unwatched.length ? [`It does not watch ${formatList(unwatched, 8)}.`] : []),
    ...(wanderingTags.length
      ? [
          `The record is too short to show the range of ${formatList(wanderingTags, 8)}, so a slow drift there is found late. Train on a longer one if you can.`,
        ]
      : []),
    ...(listTagNames('setpoint').length ? [`Setpoints: ${formatList(listTagNames('setpoint'), 8)}.`] : []),
    listTagNames('control').length
      ? `Control inputs: ${formatList(listTagNames('control'), 8)}.`
      : 'No tag is marked as a control input, so a slow drift that a controller makes up for may be missed.',
  ];
  return {
    twin: { kind: 'twin', step, tags, predictor, dynamics, boundary, knowledge },
    samples: usable.length,
    notes,
  };
}

function suggestLimits(
  { role, wanders }: TwinTag,
  values: Float32Array,
  level?: TagLevel,
): { low: number; high: number } {
  const [low = 0, high = 0] = extent(values);
  const usual = LIMIT_MARGINS[role] * (high - low) || 0.05 * Math.abs(high) || 0.5;
  const slack = wanders && level ? Math.max(usual, level.bound) : usual;
  const round = (value: number): number => Number(value.toPrecision(6));
  return { low: round(low - slack), high: round(high + slack) };
}

/** A tag such as `plc-2.flow` belongs to the device that its name starts with. */
function suggestDevice({ name }: TwinTag, aliases: DetectorInputs['aliases']): string {
  const prefixes = Array.from(name.matchAll(/[._:/ ]/g), ({ index }) => name.slice(0, index));
  return prefixes.findLast((prefix) => aliases?.has(prefix.toLowerCase())) ?? '';
}
