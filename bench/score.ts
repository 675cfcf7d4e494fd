// Scores an analysis against a labelled case. docs/evaluation.md defines the measures.
import { mean, sum } from 'd3';
import { isGreyed } from '../src/analysis/grey';
import { RAISED_SCORE } from '../src/model/chain';
import { NONE } from '../src/table/columns';
import { groupBy } from '../src/table/groups';
import { UNSCORED, type AnalysedCase } from './cases';

const SPARE_RANKS = 1;
const SURE_FROM = 0.8;
const CONTROL_STEP = /plc_download|plc_stop|sis_write|modbus_write|dnp3_operate|s7_write/;

type Label = AnalysedCase['labels'][number];

const computeShare = <T>(items: T[], test: (item: T) => boolean): number =>
  mean(items, (item) => Number(test(item))) ?? NaN;
const groupLabels = (labels: Label[], key: 'step' | 'campaign'): Label[][] => [
  ...groupBy(
    labels.filter((label) => label[key]),
    (label) => label[key],
  ).values(),
];

function computeChainF1(members: Set<Label>, campaign: Label[]): number {
  const recall = mean(groupLabels(campaign, 'step'), (step) => computeShare(step, (label) => members.has(label))) ?? 0;
  const precision = campaign.filter((label) => members.has(label)).length / members.size;
  return recall > 0 ? (2 * precision * recall) / (precision + recall) : 0;
}

export function scoreCase({ analysis, labels: all, hidden }: AnalysedCase) {
  const { chains, directory, greyReasons } = analysis;
  const labels = all.filter(({ step }) => step !== UNSCORED);
  const byBurst = groupBy(labels, ({ burst }) => burst);
  const isGrey = ({ burst }: Label): boolean => isGreyed(greyReasons[burst]);
  const raised = chains.filter(({ score }) => score >= RAISED_SCORE);
  const members = raised.map(({ steps }) => new Set(steps.flatMap(({ burst }) => byBurst.get(burst) ?? [])));
  const recovered = raised.flatMap(({ steps }) => steps.filter(({ recovery }) => recovery));
  const hops = recovered
    .filter(({ source }) => source !== NONE)
    .map(({ source, target, recovery }) => ({
      isRight: hidden.includes(`${directory.name(source)},${directory.name(target)}`),
      isSure: (recovery?.confidence ?? 0) >= SURE_FROM,
    }));
  const steps = groupLabels(labels, 'step');
  const lost = steps.filter((step) => step.every(isGrey));
  const campaigns = groupLabels(labels, 'campaign');
  const leading = members.slice(0, campaigns.length + SPARE_RANKS);
  return {
    f1s: campaigns.map((campaign) => Math.max(0, ...leading.map((chain) => computeChainF1(chain, campaign)))),
    falseChains: members.filter((chain) => computeShare([...chain], ({ step }) => step !== '') < 0.25).length,
    quietChains: steps.length ? 0 : raised.length,
    stages: recovered.length - hops.length,
    noiseGreyed: computeShare(
      labels.filter(({ step }) => !step),
      isGrey,
    ),
    steps: steps.length,
    stepsLost: lost.length,
    controlLost: lost.filter(([{ step }]) => CONTROL_STEP.test(step)).length,
    hidden: hidden.length,
    claimed: hops.length,
    found: hops.filter(({ isRight }) => isRight).length,
    sure: hops.filter(({ isSure }) => isSure).length,
    sureFound: hops.filter(({ isSure, isRight }) => isSure && isRight).length,
  };
}

export type CaseScore = ReturnType<typeof scoreCase>;

export function summariseScores(scores: CaseScore[]) {
  const total = (key: Exclude<keyof CaseScore, 'f1s'>): number => sum(scores, (score) => score[key]);
  return {
    chainF1: mean(scores.flatMap(({ f1s }) => f1s)) ?? NaN,
    falseChains: total('falseChains') / scores.length,
    quietChains: total('quietChains'),
    noiseGreyed: mean(scores, ({ noiseGreyed }) => noiseGreyed) ?? NaN,
    stepsLost: total('stepsLost') / total('steps'),
    controlLost: total('controlLost'),
    hopRecall: total('found') / total('hidden'),
    hopPrecision: total('found') / total('claimed'),
    sureHops: total('sure'),
    sureRight: total('sureFound') / total('sure'),
    falseHops: (total('claimed') - total('found')) / scores.length,
    stagesAdded: total('stages') / scores.length,
  };
}

const printRow = (name: string, cells: string[]): void =>
  console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(13)).join(''));

export const printHeader = (title: string): void => printRow(title, Object.keys(summariseScores([])));

export const printScores = (name: string, scores: CaseScore[]): void =>
  printRow(
    name,
    Object.values(summariseScores(scores)).map((value) => (Number.isNaN(value) ? '-' : value.toFixed(3))),
  );
