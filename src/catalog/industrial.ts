import type { KindId } from './kinds';
import { getOperationName, type CodedProtocol } from './operations';
import { compileWordPattern, lookUpKind, compileVocabulary } from './vocabulary';

export interface IndustrialProtocol {
  name: string;
  pattern: RegExp;
  ports: number[];
  /** Servers and gateways speak it as much as controllers do. */
  general?: boolean;
  /** Its table of function codes, for signatures that give only a number. */
  codes?: CodedProtocol;
}

const defineProtocol = (
  name: string,
  words: string,
  ports: number[],
  rest?: Partial<IndustrialProtocol>,
): IndustrialProtocol => ({
  name,
  pattern: compileWordPattern(words),
  ports,
  ...rest,
});

export const INDUSTRIAL_PROTOCOLS: IndustrialProtocol[] = [
  defineProtocol('Modbus', 'modbus*|umas', [502, 802], { codes: 'modbus' }),
  defineProtocol('S7', 's7*|step ?7|simatic', [102]),
  defineProtocol('DNP3', 'dnp ?3?', [20000], { codes: 'dnp3' }),
  defineProtocol('EtherNet/IP', 'ether ?net ip|enip|cip|pccc|(?:control|compact|micro|guard|rs) ?logix', [44818, 2222]),
  defineProtocol('IEC 104', 'iec ?(?:60870 5 )?10[14]|asdu', [2404], { codes: 'iec104' }),
  defineProtocol('IEC 61850', 'iec ?61850|goose|mms (?:read|write|service|request)', [102]),
  defineProtocol('TriStation', 'tri ?station|tricon*', [1502]),
  defineProtocol('BACnet', 'ba ?c ?net', [47808]),
  defineProtocol('PROFINET', 'profinet|pn dcp', [34962, 34963, 34964]),
  defineProtocol('FINS', 'omron|fins', [9600]),
  defineProtocol('MELSEC', 'melsec|slmp', [5006, 5007]),
  defineProtocol('SRTP', 'ge srtp', [18245]),
  defineProtocol('CODESYS', 'codesys', [1217, 2455, 11740]),
  defineProtocol('OPC UA', 'opc ?(?:ua|da)?', [4840], { general: true }),
  defineProtocol('MQTT', 'mqtt|sparkplug', [1883, 8883], { general: true }),
];

/** Words that make a signature industrial without naming a protocol. Other things have controllers too. */
export const INDUSTRIAL_WORDS =
  compileWordPattern(`plcs?|rtus?|ieds?|sis|outstation|ladder|set ?points?|coils?|breaker|(?:protective|protection) relay|ot device|field device
  (?:scada|dcs)(?! (?:server|host|workstation|client|user|account))|holding register*|safety (?:system|logic|program|instrumented)
  (?<!(?:domain|ingress|admission|wireless|wlan|lan|wifi|delivery|storage|raid|disk|network|management|cluster) )controllers?
  logic (?:update|change|download|upload)*|online edit*|program (?:change|download|upload|transfer)|configuration (?:download|upload)
  firmware (?:change|download|update|upload)*|(?:operating|run|program) mode|^mode change|cpu stop|stop cpu`);

export const findProtocol = (words: string): IndustrialProtocol | undefined =>
  INDUSTRIAL_PROTOCOLS.find(({ pattern }) => pattern.test(words));

/** What stops, resets or restarts without the controller doing so. */
const LINK = '(?:connections?|sessions?|link|socket|communications?|polling|traffic|channel|capture|subscription)';

/** What an industrial signature does. As in ATT&CK, a download goes to the controller and an upload comes from it. */
const OPERATIONS = compileVocabulary([
  ['exploit', 'exploit*|(?<!event buffer |counter |queue )overflow|shell ?code|rce|code execution'],
  [
    'denial-of-service',
    'd?dos|(?<!alarm )flood*(?! (?:alarm|sensor))|denial of service|(?:response|request|message) storm',
  ],
  ['brute-force', 'brute*|password guess*'],
  ['default-password', 'default (?:credential*|passw*)'],
  [
    'firmware-change',
    `firmware ~ (?:change*|download*|updat*|upgrad*|upload*|writ*|flash*|modif*|push*|transfer*)(?! (?:is )?(?:available|required|recommended))
    (?:updat*|upgrad*|writ*|flash*|modif*|new) ~ firmware(?! (?:\\w+ )?available)|boot ?loader`,
  ],
  [
    'mode-change',
    `(?<!${LINK} (?:was |has |is |been ){0,2}|password |counters? |alarm )(?:stop(?:ped)?|halt*|restart*|reboot*|(?<!tcp )reset|shut ?down)(?! (?:responding|reporting|by peer|(?:of )?(?:remote )?link|connections?|password|counters?))
    (?:cold|warm|hot) (?:re)?start|reinitiali[sz]e*|listen only|key ?(?:switch|state|position)|(?:program|run|remote|operating|test) mode
    mode ~ (?:change*|switch*)|change* ~ mode|(?:plc|cpu|controller|device) (?:start|control)|(?:start|initiali[sz]e) (?:plc|cpu|application)|memory (?:clear*|eras*)`,
  ],
  [
    'program-upload',
    `upload*(?! ~ (?:to|into))(?! (?:to|into))|(?:program|logic|project|configuration|(?<!data )blocks?|(?<!function |exception )code) ~ (?:read*|pulled|retriev*|extract*|copied from)
    (?:read*|retriev*) ~ (?:program|logic|project)`,
  ],
  [
    'program-download',
    `download*|upload*|online edit*|reprogram*|programming|(?:program|logic|project|(?<!data )blocks?|ladder|task|configuration) ~ (?:append*|chang*|updat*|writ*|modif*|transfer*|push*|delet*|sent|load*|inject*|edit*)
    (?:append*|chang*|updat*|writ*|modif*|push*|delet*|new|load*) ~ (?:program|logic|project|ladder)`,
  ],
  [
    'inhibit-response',
    `disable (?:unsolicited|spontaneous)|(?:alarm|alert|interlock)s? ~ (?:suppress*|disabl*|shelv*|bypass*|inhibit*)|(?:suppress*|disabl*|bypass*) ~ (?:alarm|interlock)s?
    device ?communication ?control|clear ~ counters`,
  ],
  ['protocol-error', 'exception|error (?:response|reply|code)|(?:read|write) timeout|(?:scan|cycle) time'],
  [
    'control-command',
    `writ*|operate|select|forc*|preset|set ?points?|set attribute*|crob|control relay|trip*|actuat*|c (?:[sdr]c|se|bo) [nt][a-c]
    (?:single|double|step|control|switching) command|method call|call method|override|(?:open|close)* ~ (?:breaker|valve)|(?:breaker|valve) (?:open|close)*
    control (?:request|operation|message)|parameter ~ (?:change*|modif*)|(?:time|clock) change`,
  ],
  ['false-data', 'publish*|inject*|spoof*|replay*|out of range'],
  [
    'protocol-error',
    `malformed|illegal|invalid|crc|checksum|incorrect|timeout|non \\w+ communication|${LINK} ~ (?:reset|lost|loss|fail*|stopped|refused|aborted)
    tcp reset|(?:not|stopped) responding|unresponsive`,
  ],
  [
    'device-discovery',
    `identi(?:fication|ty|fy)|list (?:services|interfaces)|who is|szl|(?:slave|server|unit|device) (?:id|info*)|brows*|get ?endpoints|find ?servers
    enumerat*|scan*(?! (?:cycle|rate))|(?<!asset )discover(?:y|ing)?|diagnostics?(?! (?:buffer|message|event))|wildcard`,
  ],
  ['process-read', 'read*|poll*|interrogation|subscri*|get attribute*|(?:time|clock) sync*'],
]);

const FUNCTION_NUMBER = /\b(?:function(?: code)?|func|fc|type(?: id)?) ?(0x[\da-f]{1,2}|\d{1,3})\b/;

const KIND_BY_OPERATION: Partial<Record<string, KindId>> = {
  read: 'process-read',
  write: 'control-command',
  configure: 'control-command',
  restart: 'mode-change',
  diagnose: 'device-discovery',
  exception: 'protocol-error',
};

const ANY_COMMAND = compileWordPattern('commands?(?! (?:(?:and )?control|line|shell|prompt))');

/** What an industrial signature does: by its words, else by its function code. Any other command may change the process. */
export function readOperation(words: string, protocol?: IndustrialProtocol): KindId | undefined {
  const code = FUNCTION_NUMBER.exec(words)?.[1];
  const byCode =
    code && protocol?.codes ? KIND_BY_OPERATION[getOperationName(protocol.codes, Number(code))] : undefined;
  return lookUpKind(OPERATIONS, words) ?? byCode ?? (ANY_COMMAND.test(words) ? 'control-command' : undefined);
}

/** Whether a signature is about a protocol that only controllers and their masters speak. */
export const isControlProtocol = ({ protocol }: { protocol?: string }): boolean =>
  INDUSTRIAL_PROTOCOLS.some(({ name, general }) => name === protocol && !general);
