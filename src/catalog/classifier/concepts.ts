// Words that vendors use for the same thing. The classifier sees a word's concept beside the word, so what it learns
// from one rule set's "logging disabled" carries over to another's "audit trail suspended".

const CONCEPTS = {
  // What was done
  disable: `disable disablement deactivate suspend stop kill terminate unload uninstall off pause tamper impair bypass weaken
    downgrade suppress exclusion exclude exception whitelist allowlist unhook blind`,
  delete: 'delete deletion remove removal destroy destruction purge wipe erase clear drop revoke flush shred truncate',
  create:
    'create creation add addition new register registration install installation assign assignment grant attach invite',
  modify: 'modify modification change update edit alter set replace overwrite configure reset patch write written',
  list: `list enumerate enumeration discovery discover query describe lookup recon reconnaissance search find gather inventory
    fingerprint survey`,
  read: 'read access dump retrieve retrieval extract steal stolen theft harvest export copy copied view reveal decrypt',
  run: 'execute execution run launch spawn start invoke invocation child parent',
  send: 'upload transfer share sync replicate forward send sent egress outbound',
  fetch: 'download fetch wget curl ingress',
  hide: `hide hidden conceal masquerade rename obfuscate obfuscation encode decode disguise fake spoof impersonate timestomp
    unsigned untrusted invalid sideload evasion evade`,
  fail: 'fail failure denied deny rejected unsuccessful incorrect lockout locked',
  elevate:
    'elevate elevation escalate escalation privilege privileged root admin administrator superuser owner sudo setuid suid',
  exploit: 'exploit exploitation cve vulnerability rce overflow traversal deserialization',
  // To what
  defence: `antivirus av edr defender firewall waf amsi etw sysmon selinux apparmor gatekeeper guardduty guard protection security
    sensor detector detection alarm alert monitoring watcher dlp phishing safe smartscreen quarantine iptables acl`,
  log: 'log logging audit auditing auditd trail cloudtrail syslog journal history eventlog telemetry diagnostic sink recorder',
  secret: `credential password passwd secret hash token ticket keychain keyring vault cookie lsass sam ntds dpapi kerberos ntlm
    certificate`,
  identity: 'user account group role member membership principal identity iam guest permission',
  factor: 'mfa 2fa multifactor factor authenticator otp',
  login: 'login logon signin sign authentication authenticate auth session sso',
  autostart: `startup autorun autostart boot cron crontab scheduled task job daemon launchd systemd timer service plugin extension
    hook profile`,
  resource: `bucket instance cluster database volume disk snapshot backup storage repository project resource vm machine table
    namespace`,
  data: 'file document data mailbox email mail inbox clipboard screen screenshot audio camera archive',
  shell:
    'shell bash sh zsh cmd powershell python perl ruby php node script interpreter osascript wscript cscript command',
  trusted: `rundll32 regsvr32 mshta msiexec msbuild installutil regasm regsvcs cmstp odbcconf msxsl certutil lolbin lolbas
    mavinject forfiles pcalua`,
  office: 'office word excel outlook powerpoint onenote pdf acrobat macro',
  network: 'connection network traffic dns domain http url ip port socket proxy tunnel internet external',
  remote: 'remote remotely smb rdp ssh winrm wmi dcom rpc vnc psexec incoming inbound lateral',
  cloud: 'aws azure gcp google entra okta o365 m365 365 github kubernetes k8s cloud saas tenant workspace',
  rare: 'unusual rare uncommon anomalous abnormal atypical unexpected first spike excessive multiple',
};

/** Takes off the commonest endings, so that `deleted`, `deletes` and `deleting` read as `delete` does. */
export function stem(word: string): string {
  if (word.length < 4) return word;
  const root = word.replace(/(?:ie[sd]|ing|e[sd]|(?<!s)s|[ey])$/, '');
  return root.length < 3 ? word : root.replace(/([gnpt])\1$/, '$1');
}

export const CONCEPT_BY_STEM = new Map(
  Object.entries(CONCEPTS).flatMap(([concept, words]) => words.split(/\s+/).map((word) => [stem(word), concept])),
);
