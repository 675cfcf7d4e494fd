// A preset names the row of the vendor table by which its documents are read, as they would be in a file.
import type { AlertFormat } from '../../import/alerts/format';
import { ecs } from '../../import/formats/ecs';
import { suricata } from '../../import/formats/suricata';
import { wazuh } from '../../import/formats/wazuh';
import type { ClusterPreset } from '../../model/feed';

export interface Preset {
  format: AlertFormat;
  /** The vendor table does not tell `timestamp` from `@timestamp`, and an index may have both. This is the event's own. */
  timeField: string;
}

const ECS: Preset = { format: ecs, timeField: '@timestamp' };

export const PRESETS: Record<ClusterPreset, Preset> = {
  ecs: ECS,
  'security-onion': ECS,
  malcolm: ECS,
  wazuh: { format: wazuh, timeField: 'timestamp' },
  suricata: { format: suricata, timeField: 'timestamp' },
};
