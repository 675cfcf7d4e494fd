import type { StylesheetJson } from 'cytoscape';
import { CARD_SIZE } from '../../layout/routes';
import type { Palette } from '../components/usePalette';

/** As in the paper's Fig. 7: observed steps are solid, recovered ones dotted, likely false positives in grey boxes. */
export const createGraphStylesheet = (palette: Palette, notation: boolean): StylesheetJson => [
  {
    selector: 'node',
    style: {
      label: 'data(label)',
      color: palette.text,
      'font-size': notation ? 16 : 12,
      'font-family': 'system-ui, sans-serif',
      'text-wrap': 'wrap',
      'text-max-width': '400px',
      'text-valign': 'center',
      'text-halign': 'center',
      'line-height': 1.15,
      shape: 'round-rectangle',
      ...CARD_SIZE,
      'background-color': palette.surface,
      'border-width': 1.5,
      'border-color': palette.muted,
    },
  },
  { selector: '.warning', style: { 'border-color': palette.warning } },
  { selector: '.danger', style: { 'border-color': palette.danger, 'border-width': 2 } },
  { selector: '.controller', style: { 'background-color': palette['danger-soft'] } },
  {
    selector: '.recovered',
    style: {
      'border-style': 'dashed',
      'border-dash-pattern': [3, 4],
      'border-width': 3,
      'border-color': palette.accent,
    },
  },
  {
    selector: '.greyed',
    style: { shape: 'rectangle', 'background-color': palette.grey, 'border-color': palette.muted, 'border-width': 1 },
  },
  { selector: '.context', style: { color: palette.muted, 'border-color': palette.muted, 'border-width': 1 } },
  {
    selector: '.lane',
    style: { height: 18, 'background-opacity': 0, 'border-width': 0, 'font-weight': 'bold', 'font-size': 13 },
  },
  {
    selector: 'edge',
    style: {
      width: 1.5,
      'line-color': palette.muted,
      'target-arrow-color': palette.muted,
      'target-arrow-shape': 'triangle',
      'curve-style': 'straight',
      'source-endpoint': 'data(start)',
      'target-endpoint': 'data(end)',
    },
  },
  {
    selector: '.bent',
    style: {
      'curve-style': 'round-segments',
      // @ts-expect-error cytoscape has had this value since 3.27, and its types lack it.
      'edge-distances': 'endpoints',
      'segment-radii': [6],
      'segment-weights': 'data(weights)',
      'segment-distances': 'data(distances)',
    },
  },
  {
    selector: 'edge.inferred',
    style: {
      'line-style': 'dashed',
      'line-dash-pattern': [3, 4],
      width: 2.5,
      'line-color': palette.accent,
      'target-arrow-color': palette.accent,
    },
  },
  {
    selector: 'node.chosen',
    style: {
      'background-color': palette['accent-soft'],
      'underlay-color': palette.accent,
      'underlay-opacity': 0.5,
      'underlay-padding': 3,
    },
  },
  { selector: '.later', style: { opacity: 0.12 } },
];
