// Settles what a file holds and which field plays which role, or finds what the analyst must be asked.
import {
  INVENTORY_ROLES,
  type ColumnChoice,
  type SourceKind,
  type FieldsByRole,
  type SourceOptions,
} from '../model/source';
import { AlertPlanner } from './alerts/planner';
import { findRoleOverrides, describeRoleAssignment, findFieldsByRole, applyRoleOverrides } from './column-choice';
import { findAlertFormat } from './formats';
import { LOG_TABLE } from './formats/log-table';
import { INVENTORY_FORMATS, type InventoryFormat } from './inventory/formats';
import { inferInventoryColumns, listsFindings, NO_DEVICE_COLUMN } from './inventory/infer-columns';
import type { InventoryPlan } from './inventory/read';
import { checkContent, recogniseContent } from './recognise-content';
import type { FileLayout } from './layouts/layout';
import { createRecordShape } from './shape';

/** How a file will be read. */
export interface ImportPlan {
  holds: SourceKind;
  format: string;
  planner: AlertPlanner;
  inventory: InventoryPlan;
  /** For alerts and for an inventory alike, before the analyst's choice. */
  proposal: FieldsByRole;
  /** The fields in each role, after it. */
  chosen: FieldsByRole;
  /** Only for an inventory. For alerts, the planner knows its assumptions once it has seen every kind of record. */
  assumed: string[];
  /** Why the analyst must be asked, if so. */
  doubt?: string;
  /** Without the analyst's choice of columns, it would raise a question. */
  isGuess?: boolean;
}

function getChosenContent(choice?: ColumnChoice): SourceKind | undefined {
  if (!choice) return undefined;
  return INVENTORY_ROLES.some((fact) => choice[fact] !== undefined) ? 'inventory' : 'alerts';
}

export async function planImport(
  layout: FileLayout,
  { holds: statedContent, columns: choice, judged }: SourceOptions,
): Promise<ImportPlan> {
  const shape = createRecordShape(layout);
  let planner = await AlertPlanner.create(layout, findAlertFormat(shape), judged);
  // Whoever names a cell of whole log lines as the signature wants the table read by its own columns.
  const [signature] = [choice?.signature ?? []].flat();
  if (planner.format?.id === LOG_TABLE && layout.fields.includes(signature) && !planner.fields.includes(signature))
    planner = await AlertPlanner.create(layout, undefined, judged);
  const alertFormat = planner.format;
  const inventoryFormat: InventoryFormat | undefined = INVENTORY_FORMATS.find((format) => format.matches(shape));
  const assignment = inferInventoryColumns(planner.columns, inventoryFormat);
  const inventoryFields = findFieldsByRole(layout.fields, assignment.keys);
  const proposal = { ...planner.proposal, ...inventoryFields };

  function recognise(): SourceKind {
    if (alertFormat) return 'alerts';
    if (inventoryFormat || layout.isScanReport) return 'inventory';
    return recogniseContent({ layout, columns: planner.columns, proposal, namesDevices: !assignment.doubt });
  }
  const holds = statedContent ?? getChosenContent(choice) ?? recognise();
  checkContent(holds, layout, alertFormat !== undefined);
  const keys = applyRoleOverrides(assignment.keys, findRoleOverrides(choice ?? {}, inventoryFields, []));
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
  const chosen = findFieldsByRole(layout.fields, keys);
  const namesDevices = layout.isScanReport ?? chosen.name ?? chosen.address ?? chosen.network;
  const format = inventoryFormat?.id ?? layout.id;
  const isGuess = assignment.doubt !== undefined || recognise() !== holds;
  if (choice || layout.isScanReport)
    return { ...common, format, chosen, isGuess, doubt: namesDevices ? undefined : NO_DEVICE_COLUMN };
  return { ...common, format, chosen, isGuess, assumed: describeRoleAssignment(assignment), doubt: assignment.doubt };
}
