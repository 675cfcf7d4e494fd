import { findFieldByName } from '../../model/field-names';
import type { InventoryRole } from '../../model/source';
import { toKeys, type RecordFields } from '../fields';
import { matchAnyFields, type RecordShape } from '../shape';

/** One tool's list of devices or findings. */
export interface InventoryFormat {
  id: string;
  matches(shape: RecordShape): boolean;
  /** These replace the usual names, fact by fact. */
  keys: Partial<Record<InventoryRole, string[]>>;
  /** Records with such a value in one of these fields tell nothing about a device as it is now. */
  skip?: { keys: string[]; when: RegExp }[];
  /** Changes a record before its facts are picked. */
  transform?: (record: RecordFields) => RecordFields;
  /** A port that it does not list may still be open. */
  portsIncomplete?: boolean;
}

/** A list of findings. Its `Name` is the check's, and its `Category` is not the device's type. */
function createFindingsFormat(
  id: string,
  matches: InventoryFormat['matches'],
  keys: InventoryFormat['keys'],
): InventoryFormat {
  const none = { type: [], level: [], criticality: [], zone: [], site: [], network: [], from: [], until: [] };
  const skip = [{ keys: toKeys('Vuln_Status State Status'), when: /^(?:fixed|resolved)$/i }];
  return { id, matches, keys: { ...none, ...keys }, skip, portsIncomplete: true };
}

const mapTexts = (record: RecordFields, change: (text: string, field: string) => string): RecordFields =>
  Object.fromEntries(
    Object.entries(record).map(([field, value]) => [field, typeof value === 'string' ? change(value, field) : value]),
  );

/** ServiceNow's API gives a field as text, or as an object with its code and its label. */
const toServiceNowKeys = (list: string): string[] =>
  list.split(' ').flatMap((name) => toKeys(`${name} ${name}.display_value ${name}.value`));
const toServiceNowLabels = (list: string): string[] =>
  toServiceNowKeys(list).filter((key) => !/(?<!display)value$/.test(key));

const KEA_ENDLESS_LIFETIME = 2 ** 32 - 1;

/** Kea writes a row at each renewal, with the lease's end and its length in seconds. */
function addKeaLeaseStart(record: RecordFields): RecordFields {
  const [expiryField, lifetimeField] = ['expire', 'valid_lifetime'].map(
    (name) => findFieldByName(Object.keys(record), name) ?? name,
  );
  const lifetime = Number(record[lifetimeField]);
  const start = Number(record[expiryField]) - lifetime;
  return { ...record, lease_start: start || '', ...(lifetime === KEA_ENDLESS_LIFETIME && { [expiryField]: 'never' }) };
}

export const INVENTORY_FORMATS: InventoryFormat[] = [
  createFindingsFormat('nessus', matchAnyFields('plugin_id host'), { name: toKeys('host fqdn netbios') }),
  createFindingsFormat('nessus', matchAnyFields('plugin plugin_name ip_address'), {
    name: toKeys('dns_name netbios_name'),
  }),
  createFindingsFormat('openvas', matchAnyFields('nvt_name ip'), { name: toKeys('hostname') }),
  // https://docs.qualys.com/en/vm/qweb-all-api/mergedProjects/qapi-assets/host_lists/host_detection.htm
  createFindingsFormat('qualys', matchAnyFields('QID IP|Asset_IPV4'), {
    name: toKeys('Asset_Name DNS NetBIOS'),
    address: toKeys('IP Asset_IPV4 Asset_IPV6'),
    cves: toKeys('CVE CVE_ID'),
  }),
  // https://developer.tenable.com/reference/exports-vulns-request-export
  createFindingsFormat('tenable', matchAnyFields('plugin.id|definition.id asset.ipv4|asset.hostname|asset.name'), {
    name: toKeys('asset.hostname asset.name asset.fqdn asset.netbios_name'),
    address: toKeys('asset.ipv4 asset.ipv6 asset.mac_address asset.ipv4_addresses asset.display_ipv4_address'),
    os: toKeys('asset.operating_system'),
    ports: toKeys('port.port port'),
    cves: toKeys('plugin.cve definition.cve'),
  }),
  // https://schema.ocsf.io/classes/vulnerability_finding
  createFindingsFormat('ocsf', ({ hasValue }) => hasValue('class_uid', /^2002$/), {
    name: toKeys('device.hostname resources.hostname resources.name'),
    address: toKeys('device.ip device.mac resources.ip'),
    os: toKeys('device.os.name'),
    cves: toKeys('vulnerabilities.cve.uid'),
  }),
  // https://developer.tenable.com/reference/exports-assets-download-chunk
  {
    id: 'tenable',
    matches: matchAnyFields('ipv4s has_agent|has_plugin_results'),
    keys: {
      name: toKeys('hostnames netbios_names fqdns'),
      address: toKeys('ipv4s ipv6s mac_addresses'),
      type: toKeys('system_types'),
      os: toKeys('operating_systems'),
    },
  },
  // https://help.runzero.com/docs/data-formats/
  {
    id: 'runzero',
    matches: matchAnyFields('addresses names alive|macs|service_ports_tcp'),
    keys: {
      name: toKeys('names'),
      address: toKeys('addresses addresses_extra macs'),
      type: toKeys('type'),
      // Its sites are scan scopes, not plants with address ranges of their own.
      site: [],
      ports: toKeys('service_ports_tcp service_ports_udp'),
    },
    portsIncomplete: true,
  },
  {
    id: 'netbox',
    matches: matchAnyFields('name role manufacturer rack|tenant|status'),
    // Its `Type` is the model. Its `Role` says what the device is.
    keys: { type: toKeys('role'), zone: toKeys('zone location') },
  },
  {
    id: 'netbox',
    matches: matchAnyFields('name device_type.model site.name'),
    keys: {
      type: toKeys('role.name device_role.name'),
      os: toKeys('platform.name'),
      site: toKeys('site.name'),
      zone: toKeys('location.name'),
    },
  },
  {
    id: 'servicenow',
    matches: matchAnyFields(
      'name|name.value sys_class_name|sys_class_name.value',
      'name class install_status|operational_status',
    ),
    keys: {
      // Its `asset` refers to another table, and its `category` is `Hardware` for nearly everything.
      name: toServiceNowLabels('name host_name fqdn'),
      address: toServiceNowLabels('ip_address mac_address'),
      type: toServiceNowLabels('sys_class_name class'),
      os: toServiceNowLabels('os operating_system'),
      zone: toServiceNowLabels('zone location'),
      level: toServiceNowLabels('purdue_level u_purdue_level'),
      criticality: toServiceNowLabels('business_criticality asset_criticality criticality'),
      from: [],
      until: [],
    },
    skip: [
      { keys: toServiceNowKeys('install_status operational_status life_cycle_stage_status'), when: /^retired$/i },
      { keys: toServiceNowKeys('install_status'), when: /^7$/ },
      { keys: toServiceNowKeys('operational_status'), when: /^6$/ },
      {
        keys: toServiceNowKeys('sys_class_name class'),
        when: /^(?:cmdb_ci_(?:spkg|appl|service\w*)|software|application|(?:business )?service)$/i,
      },
    ],
    // A reference to another table's row is no name of a place.
    transform: (record) => mapTexts(record, (text) => text.replace(/^[\da-f]{32}$/, '')),
  },
  // https://kea.readthedocs.io/en/latest/arm/dhcp4-srv.html#memfile-basic-storage-for-leases
  {
    id: 'kea',
    matches: matchAnyFields('address valid_lifetime expire subnet_id'),
    keys: { name: toKeys('hostname'), address: toKeys('address hwaddr'), until: toKeys('expire') },
    // Such rows strike out a lease, or say that it was declined, reclaimed or released.
    skip: [
      { keys: toKeys('valid_lifetime'), when: /^0$/ },
      { keys: toKeys('state'), when: /^[123]$/ },
    ],
    transform: addKeaLeaseStart,
  },
  {
    id: 'rvtools',
    matches: matchAnyFields('VM VI_SDK_Server|OS_according_to_the_configuration_file'),
    // Its `Host` is the hypervisor, its `Firmware` is BIOS or EFI, and its `Network` is a port group.
    keys: {
      name: toKeys('VM DNS_Name'),
      address: toKeys('Primary_IP_Address IP_Address'),
      os: toKeys('OS_according_to_the_VMware_Tools OS_according_to_the_configuration_file OS'),
      type: [],
      level: [],
      network: [],
      shared: [],
    },
    skip: [{ keys: toKeys('Template'), when: /^true$/i }],
  },
  // Its workbook's other sheets are about datastores, switches, licences and the like.
  {
    id: 'rvtools',
    matches: matchAnyFields('VI_SDK_Server|RVTools_version'),
    keys: {},
    skip: [{ keys: toKeys('VI_SDK_Server RVTools_version'), when: /^/ }],
  },
  {
    id: 'claroty-assets',
    matches: matchAnyFields('name asset_type virtual_zone_name'),
    keys: { name: toKeys('name hostname'), address: toKeys('ipv4 ipv6 mac'), zone: toKeys('virtual_zone_name') },
    // Beside each number stands its name, such as `ePLC` or `eLow`.
    transform: (record) => ({
      ...mapTexts(record, (text, field) => (field.endsWith('__') ? text.replace(/^e(?=[A-Z])/, '') : text)),
      ...('asset_type__' in record && { asset_type: undefined, criticality: undefined }),
    }),
  },
  {
    id: 'nozomi-assets',
    matches: matchAnyFields('name mac_address mac_vendor'),
    keys: { type: toKeys('type roles'), level: toKeys('level'), ports: [], from: [], until: [] },
  },
];
