// A preset names the row of the vendor table by which its documents are read, as they would be in a file.
import type { AlertFormat } from '../../import/alerts/format';
import { ecsFormat } from '../../import/formats/ecs';
import { suricataFormat } from '../../import/formats/suricata';
import { wazuhFormat } from '../../import/formats/wazuh';
import type { ClusterPreset } from '../../model/feed';

export interface PresetFormat {
  format: AlertFormat;
  /** The vendor table does not tell `timestamp` from `@timestamp`, and an index may have both. This is the event's own. */
  timeField: string;
}

const ECS: PresetFormat = { format: ecsFormat, timeField: '@timestamp' };

export const PRESET_FORMATS: Record<ClusterPreset, PresetFormat> = {
  ecs: ECS,
  'security-onion': ECS,
  malcolm: ECS,
  wazuh: { format: wazuhFormat, timeField: 'timestamp' },
  suricata: { format: suricataFormat, timeField: 'timestamp' },
};
