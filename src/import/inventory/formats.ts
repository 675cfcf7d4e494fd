import type { Fact } from '../../model/source';
import { names } from '../fields';
import { showing, type Shape } from '../shape';

/** One tool's list of devices or findings. */
export interface InventoryFormat {
  id: string;
  matches(shape: Shape): boolean;
  /** These replace the usual names, fact by fact. */
  keys: Partial<Record<Fact, string[]>>;
  /** Records with such a value in one of these fields tell nothing about a device as it is now. */
  skip?: { keys: string[]; when: RegExp };
  /** A port that it does not list may still be open. */
  portsIncomplete?: boolean;
}

/** A list of findings. Its `Name` is the check's, and its `Category` is not the device's type. */
function findings(id: string, matches: InventoryFormat['matches'], keys: InventoryFormat['keys']): InventoryFormat {
  const none = { type: [], level: [], criticality: [], zone: [], site: [], network: [], from: [], until: [] };
  const skip = { keys: names('Vuln_Status State Status'), when: /^(?:fixed|resolved)$/i };
  return { id, matches, keys: { ...none, ...keys }, skip, portsIncomplete: true };
}

export const INVENTORY_FORMATS: InventoryFormat[] = [
  findings('nessus', showing('plugin_id host'), { name: names('host fqdn netbios') }),
  findings('nessus', showing('plugin plugin_name ip_address'), { name: names('dns_name netbios_name') }),
  findings('openvas', showing('nvt_name ip'), { name: names('hostname') }),
  // https://docs.qualys.com/en/vm/qweb-all-api/mergedProjects/qapi-assets/host_lists/host_detection.htm
  findings('qualys', showing('QID IP|Asset_IPV4'), {
    name: names('Asset_Name DNS NetBIOS'),
    address: names('IP Asset_IPV4 Asset_IPV6'),
    cves: names('CVE CVE_ID'),
  }),
  // https://developer.tenable.com/reference/exports-vulns-request-export
  findings('tenable', showing('plugin.id|definition.id asset.ipv4|asset.hostname|asset.name'), {
    name: names('asset.hostname asset.name asset.fqdn asset.netbios_name'),
    address: names('asset.ipv4 asset.ipv6 asset.mac_address asset.ipv4_addresses asset.display_ipv4_address'),
    os: names('asset.operating_system'),
    ports: names('port.port port'),
    cves: names('plugin.cve definition.cve'),
  }),
  // https://schema.ocsf.io/classes/vulnerability_finding
  findings('ocsf', ({ says }) => says('class_uid', /^2002$/), {
    name: names('device.hostname resources.hostname resources.name'),
    address: names('device.ip device.mac resources.ip'),
    os: names('device.os.name'),
    cves: names('vulnerabilities.cve.uid'),
  }),
  // https://developer.tenable.com/reference/exports-assets-download-chunk
  {
    id: 'tenable',
    matches: showing('ipv4s has_agent|has_plugin_results'),
    keys: {
      name: names('hostnames netbios_names fqdns'),
      address: names('ipv4s ipv6s mac_addresses'),
      type: names('system_types'),
      os: names('operating_systems'),
    },
  },
  // https://help.runzero.com/docs/data-formats/
  {
    id: 'runzero',
    matches: showing('addresses names alive|macs|service_ports_tcp'),
    keys: {
      name: names('names'),
      address: names('addresses addresses_extra macs'),
      type: names('type'),
      // Its sites are scan scopes, not plants with address ranges of their own.
      site: [],
      ports: names('service_ports_tcp service_ports_udp'),
    },
    portsIncomplete: true,
  },
  {
    id: 'netbox',
    matches: showing('name role manufacturer rack|tenant|status'),
    // Its `Type` is the model. Its `Role` says what the device is.
    keys: { type: names('role'), zone: names('zone location') },
  },
  {
    id: 'netbox',
    matches: showing('name device_type.model site.name'),
    keys: {
      type: names('role.name device_role.name'),
      os: names('platform.name'),
      site: names('site.name'),
      zone: names('location.name'),
    },
  },
  {
    id: 'nozomi-assets',
    matches: showing('name mac_address mac_vendor'),
    keys: { type: names('type roles'), level: names('level'), ports: [], from: [], until: [] },
  },
];
