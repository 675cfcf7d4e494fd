// The risk detections of Microsoft Entra ID Protection: https://learn.microsoft.com/graph/api/resources/riskdetection
import type { AlertFormat } from '../alerts/format';
import { toKeys } from '../fields';
import { matchAnyFields } from '../shape';

export const entraRiskFormat: AlertFormat = {
  id: 'entra-risk',
  matches: matchAnyFields('riskEventType riskLevel userPrincipalName'),
  keys: {
    // An offline detection may come days after the sign-in.
    time: toKeys('activityDateTime detectedDateTime TimeGenerated time'),
    signature: toKeys('riskEventType'),
    source: toKeys('ipAddress'),
    severity: toKeys('riskLevel'),
    technique: toKeys('mitreTechniqueId'),
    class: [],
    account: toKeys('userPrincipalName'),
  },
};
