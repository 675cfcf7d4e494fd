// Settles what a file holds and which field plays which role, or finds what the analyst must be asked.
import { FACTS, type ColumnChoice, type Content, type FieldsByRole, type SourceOptions } from '../model/source';
import { Planner } from './alerts/planner';
import { departures, describeJudgement, fieldsWithKeys, withDepartures } from './choice';
import { findAlertFormat } from './formats';
import { INVENTORY_FORMATS, type InventoryFormat } from './inventory/formats';
import { judgeInventory, listsFindings, NO_DEVICES } from './inventory/judge';
import type { InventoryPlan } from './inventory/read';
import { checkContent, recogniseContent } from './kinds';
import type { Layout } from './layouts/layout';
import { shapeOf } from './shape';

/** How a file will be read. */
export interface Reading {
  holds: Content;
  format: string;
  planner: Planner;
  inventory: InventoryPlan;
  /** For alerts and for an inventory alike, before the analyst's choice. */
  proposal: FieldsByRole;
  /** The fields in each role, after it. */
  chosen: FieldsByRole;
  /** About an inventory. The planner tells of alerts once it has seen all of their kinds. */
  assumed: string[];
  doubt?: string;
  /** Without a choice, it would be in doubt. */
  isGuess?: boolean;
}

function contentChosen(choice?: ColumnChoice): Content | undefined {
  if (!choice) return undefined;
  return FACTS.some((fact) => choice[fact] !== undefined) ? 'inventory' : 'alerts';
}

export async function settleColumns(
  layout: Layout,
  { holds: stated, columns: choice, judged }: SourceOptions,
): Promise<Reading> {
  const shape = shapeOf(layout);
  const alertFormat = findAlertFormat(shape);
  const planner = await Planner.create(layout, alertFormat, judged);
  const inventoryFormat: InventoryFormat | undefined = INVENTORY_FORMATS.find((format) => format.matches(shape));
  const judgement = judgeInventory(planner.columns, inventoryFormat);
  const facts = fieldsWithKeys(layout.fields, judgement.keys);
  const proposal = { ...planner.proposal, ...facts };

  function recognise(): Content {
    if (alertFormat) return 'alerts';
    if (inventoryFormat || layout.isScanReport) return 'inventory';
    return recogniseContent({ layout, columns: planner.columns, proposal, namesDevices: !judgement.doubt });
  }
  const holds = stated ?? contentChosen(choice) ?? recognise();
  checkContent(holds, layout, alertFormat !== undefined);
  const keys = withDepartures(judgement.keys, departures(choice ?? {}, facts, []));
  const inventory = {
    ...inventoryFormat,
    keys,
    portsIncomplete: inventoryFormat ? inventoryFormat.portsIncomplete : listsFindings(planner.columns),
  };
  const common = { holds, planner, inventory, proposal, format: layout.id, chosen: {}, assumed: [] };

  if (holds === 'alerts') {
    const isGuess = planner.findDoubt() !== undefined || recognise() !== holds;
    if (choice) planner.choose(choice);
    const { chosen } = planner;
    return { ...common, format: alertFormat?.id ?? layout.id, chosen, isGuess, doubt: planner.findDoubt() };
  }
  if (holds !== 'inventory') return common;
  const chosen = fieldsWithKeys(layout.fields, keys);
  const namesDevices = layout.isScanReport ?? chosen.name ?? chosen.address ?? chosen.network;
  const format = inventoryFormat?.id ?? layout.id;
  const isGuess = judgement.doubt !== undefined || recognise() !== holds;
  if (choice || layout.isScanReport)
    return { ...common, format, chosen, isGuess, doubt: namesDevices ? undefined : NO_DEVICES };
  return { ...common, format, chosen, isGuess, assumed: describeJudgement(judgement), doubt: judgement.doubt };
}
