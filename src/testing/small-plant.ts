// A small synthetic plant, its background and one attack on it, as rows for `formatAlertCsv`.

/** In minutes, as `formatAlertCsv` counts. */
export const MINUTES_PER_DAY = 1440;
export const PLANT_INVENTORY = `name,ip,type,os,purdue_level,zone,ports
desk,10.0.1.1,Workstation,Windows 11,4,office,445
desk2,10.0.1.2,Workstation,Windows 11,4,office,445
dc,10.0.1.4,Domain controller,Windows Server 2022,4,office,445
web,10.0.1.3,Server,Debian 12,4,office,22
jump,10.0.2.1,Jump host,Windows Server 2019,3.5,dmz,3389
eng,10.0.3.1,Engineering workstation,Windows 10,3,operations,445
plc,10.0.4.1,PLC,firmware,1,cell,102;502
`;
export const repeatEveryMinutes = (minutes, days, ...row) =>
  Array.from({ length: (days * MINUTES_PER_DAY) / minutes }, (_, i) => [minutes * i + 1, ...row]);
export const createNoiseRows = (days) =>
  ['desk', 'desk2', 'eng'].flatMap((host, i) =>
    repeatEveryMinutes(60 + i, days, 'TCP retransmission', host, 'web', 'low'),
  );
export const createAttackRows = (start, pace) =>
  [
    ['Phishing attachment', '203.0.113.1', 'desk'],
    ['Encoded PowerShell', '', 'desk'],
    ['Credential dumping', '', 'desk'],
    ['PsExec service', 'desk', 'jump'],
    ['Event log cleared', '', 'jump'],
    ['PsExec service', 'jump', 'eng'],
    ['S7 CPU stop', 'eng', 'plc', 'critical'],
  ].map((step, i) => [start + pace * i, ...step]);

export const listRaisedChains = ({ chains }) => chains.filter(({ score }) => score >= 0.5);
export const listNodeStates = ({ nodes }, threat) => [
  ...new Set(nodes.filter((node) => node.threat === threat).map(({ state }) => state)),
];
