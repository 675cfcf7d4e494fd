import { describe, expect, test } from 'vitest';
import { fitModel } from '../../../bench/catalogue/fit';
import { readAllExamples, scoreHeldOut } from '../../../bench/catalogue/score';
import { corpus } from '../../testing/engine';
import { classifySignature } from '../classification';
import weights from './weights.json';

const read = (name, classes = []) => classifySignature({ name, attack: [], classes });

test.each([
  ['Cloud database cluster deleted', 'impact'],
  ['Shell spawned by a Java process', 'execution'],
  ['Outbound connection to a paste site', 'command-and-control'],
  ['Federation domain added to the tenant', 'persistence'],
])('“%s” is guessed to be %s, and no more is claimed', (name, tactic) => {
  const classification = read(name);
  expect(classification).toMatchObject({ basis: 'learned', tactic, technique: undefined, control: undefined });
  expect(classification.intent).not.toBe('hostile');
});

test('even a vague class comes before a guess', () => {
  expect(read('Outbound connection to a paste site', ['Misc activity'])).toMatchObject({
    kind: 'routine',
    basis: 'class',
  });
});

test('routine messages get no tactic', () => {
  const messages = [
    'Printer toner low',
    'Wazuh agent started.',
    'Registry Key Entry Deleted.',
    'Service exited due to a failure',
    'Disk space below 10% on <name>',
    'Certificate will expire in 14 days',
    'Switch port 12 changed state to down',
    'Asset has not been seen for 7 days',
    'New device joined the network',
    'Historian collector lost its connection',
    'UPS running on battery',
    'Operator acknowledged high level alarm',
    'Windows Update installed successfully',
    'Mail queue is growing',
    'Sensor rule <id> matched',
    'Connection from <address> to <name>',
    'CaptureLoss::Too_Much_Loss',
    'User authentication failure',
  ];
  expect(messages.filter((name) => read(name).tactic)).toEqual([]);
});

describe.skipIf(!corpus)('on two public rule sets', () => {
  test('a model that has not seen a rule set reads at least 55% of it right and at most 20% wrong', () => {
    const scores = scoreHeldOut(corpus);
    expect(scores).toHaveLength(2);
    expect(scores.filter(({ right, wrong }) => right < 0.55 || wrong > 0.2)).toEqual([]);
  });

  test('the committed weights are what `npm run catalogue` gives', () => {
    expect(fitModel(readAllExamples(corpus)).weights === weights.weights).toBe(true);
  });
});
