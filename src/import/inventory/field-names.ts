import type { InventoryRole } from '../../model/source';
import { toKeys } from '../fields';

/** For each fact, the keys of the fields that can hold it, best first. */
export const FACT_KEYS: Record<InventoryRole, string[]> = {
  name: toKeys(`name hostname host_name device_name asset_name device asset host computer computer_name vm vm_name label display
    fqdn dns_name netbios netbios_name client_hostname gerät gerätename bezeichnung nom nombre`),
  address: toKeys(`ip ip_address ips ip_addresses address addresses addr ipv4 ipv4_address ipv6 ipv6_address primary_ip
    primary_ip4 primary_ip.address ip_list host_ip device_ip mgmt_ip management_ip ip_adresse adresse adresse_ip mac mac_address
    mac_addresses hardware_address hwaddr`),
  network: toKeys('subnet cidr prefix network'),
  type: toKeys('type device_type asset_type role roles device_role category class kind function typ gerätetyp'),
  os: toKeys('os operating_system os_name os_platform platform os_or_firmware os_version firmware betriebssystem'),
  zone: toKeys('zone zones security_zone network_zone segment area cell vlan location'),
  level: toKeys('purdue_level purdue level purdue_layer layer ebene'),
  criticality: toKeys('criticality importance asset_criticality business_criticality priority kritikalität'),
  ports: toKeys('open_ports ports port services'),
  cves: toKeys('cves cve cve_ids vulnerabilities'),
  site: toKeys('site plant facility standort'),
  shared: toKeys('shared shared_address nat'),
  from: toKeys('lease_start lease_from valid_from starts start from assigned'),
  until: toKeys(
    'lease_end lease_until lease_expiry lease_expiry_time valid_to valid_until ends end until to expires expire expiry',
  ),
};

export const INVENTORY_KEYS = new Set(Object.values(FACT_KEYS).flat());
