// A small synthetic attack whose every inside name is a word that no sentence of ours holds.

export const HASH = 'ab12'.repeat(16);
export const SHELL_HASH = 'cd34'.repeat(16);
export const START = Date.UTC(2026, 2, 2, 8);

const INVENTORY = `name,ip,type,zone,os,purdue_level,criticality
quokka-ws.wombatworks.example,10.71.1.10,workstation of Bilby,numbat-office,Windows 11 (Dunnart build),4,
potoroo-eng,10.71.3.20,engineering workstation,kowari-cell,Windows 10,3,
galah-plc,10.71.4.30,PLC,kowari-cell,,1,critical
brolga-plc,10.71.4.31,PLC,kowari-cell,,1,critical
jabiru-plc,10.71.5.32,PLC,emuwren-cell,,1,critical
dugong-sis,10.71.4.40,safety controller,kowari-cell,,1,critical
cuscus-web,198.51.100.20,web server,numbat-office,Linux,4,
`;

// prettier-ignore
export const INCIDENT_ROWS = [
  // minute, signature, source, target, user, file, hash, URL
  [0, 'Phishing attachment for Tasmin Oddfellow', '203.0.113.9', '10.71.1.10', 'WOMBAT\\toddfellow', 'C:\\Users\\toddfellow\\oddfellow-pay.docm', HASH, 'https://intranet.wombatworks.example/toddfellow'],
  [4, 'Encoded PowerShell on quokka-ws', '', '10.71.1.10', 'toddfellow', 'powershell.exe', SHELL_HASH],
  [6, 'Malware beacon to command and control', '10.71.1.10', '203.0.113.66', '', '', '', 'https://quokka-ws.bad-cdn.example/p?u=toddfellow'],
  [9, 'Credential dumping by bettong', '', '10.71.1.10', 'SYSTEM'],
  [15, 'SMB exploit', '10.71.1.10', '10.71.3.20', 'svc-mulgara'],
  [20, 'Credential dumping by bettong', '', '10.71.3.20'],
  [30, 'S7 program download', '10.71.3.20', '10.71.4.30'],
  [33, 'S7 PLC stop command', '10.71.3.20', '10.71.4.40'],
  [-900, 'S7 read request', '10.71.3.20', '10.71.5.32'],
];

export function writeAlerts(rows) {
  const lines = rows.map(([minute, signature, source, target, user = '', file = '', hash = '', url = '']) => {
    const time = new Date(START + minute * 60_000).toISOString();
    return [time, signature, source, target, minute < 0 ? 'low' : 'high', user, file, hash, url].join();
  });
  return `time,signature,src_ip,dest_ip,severity,user,file_name,sha256,url\n${lines.join('\n')}\n`;
}

export const createIncidentFiles = (rows = INCIDENT_ROWS) => [
  { name: 'wombatworks-alerts.csv', text: writeAlerts(rows), options: { site: 'Woolloomooloo' } },
  { name: 'wombatworks-assets.csv', text: INVENTORY },
];
